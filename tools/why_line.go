package tools

func provenanceTools() []definition { return nil }
