package tools

func followThroughTools() []definition { return nil }
