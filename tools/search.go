package tools

func searchTools() []definition { return nil }
