// Written by `mindlog init`, and removed by `mindlog uninstall`, unless you edit it.
// Gives the model what mindlog has told hooks/mindlog.ts: a notice, or the brief after a compaction.
import { defineState } from "eve/context";
import { defineDynamic, defineInstructions } from "eve/instructions";

const untold = defineState("mindlog.untold", () => "");

export default defineDynamic(() => (untold.get() ? defineInstructions({ content: untold.get(), role: "user" }) : null));
