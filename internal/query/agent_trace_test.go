package query

import "testing"

func TestModelID(t *testing.T) {
	for model, want := range map[string]string{
		"":                       "",
		"claude-sonnet-4-5[1m]":  "anthropic/claude-sonnet-4-5",
		"o3-mini":                "openai/o3-mini",
		"gpt-5.1-codex":          "openai/gpt-5.1-codex",
		"models/gemini-2.5-pro":  "google/gemini-2.5-pro",
		"qwen3-coder":            "alibaba/qwen3-coder",
		"meta/llama-4":           "meta/llama-4",
		"our-own-fine-tune-2026": "unknown/our-own-fine-tune-2026",
	} {
		if got := modelID(model); got != want {
			t.Errorf("modelID(%q) = %q, want %q", model, got, want)
		}
	}
}
