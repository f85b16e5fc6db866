import { defineAgent } from "eve";
import { anthropic } from "eve/models/anthropic";

// ANTHROPIC_BASE_URL leads to the scripted model.
export default defineAgent({
  model: anthropic(),
  modelContextWindowTokens: 200_000,
  modelOptions: { providerOptions: { anthropic: { thinking: { type: "adaptive", display: "summarized" } } } },
});
