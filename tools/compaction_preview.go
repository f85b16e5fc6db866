package tools

func compactionTools() []definition { return nil }
