// The worker of highlight.js. For each text it answers with the tokens of each line.

self.Prism = { manual: true, disableWorkerMessageHandler: true };
importScripts("/static/prism.min.js" + location.search);

// Prism knows most languages by their usual extension. These are the others.
const languages = {
  rs: "rust", h: "c", cc: "cpp", cxx: "cpp", hpp: "cpp", hh: "cpp", mjs: "js", cjs: "js", mts: "ts", cts: "ts", pyi: "py",
  zsh: "sh", jsonc: "json", jsonl: "json", ipynb: "json", mdx: "md", htm: "html", vue: "html", svelte: "html", tf: "hcl",
  ex: "elixir", exs: "elixir", ps1: "powershell", proto: "protobuf", mk: "makefile", mod: "go-mod", gemfile: "rb",
};

// The kinds that frame.css colours, and the tokens of Prism's that each stands for.
const kinds = Object.entries({
  comment: "comment prolog doctype cdata shebang blockquote",
  string: "string char attr-value regex template-string triple-quoted-string code-snippet url",
  keyword: "keyword important atrule tag title instruction directive",
  number: "number boolean constant symbol variable",
  name: "function class-name builtin property key attr-name selector decorator annotation macro target",
}).flatMap(([kind, types]) => types.split(" ").map((type) => [type, kind]));
const kindOf = new Map(kinds);

function* flatten(token, kind) {
  if (typeof token === "string") yield [token, kind];
  else if (Array.isArray(token)) for (const inner of token) yield* flatten(inner, kind);
  else yield* flatten(token.content, kindOf.get(token.type) ?? kindOf.get([token.alias].flat()[0]) ?? kind);
}

function linesOf(text, grammar) {
  const lines = [[]];
  for (const [words, kind] of flatten(Prism.tokenize(text, grammar))) {
    words.split("\n").forEach((piece, i) => {
      if (i > 0) lines.push([]);
      if (piece) lines.at(-1).push([piece.length, kind]);
    });
  }
  return lines;
}

onmessage = ({ data: { path, texts } }) => {
  const extension = path.toLowerCase().split(/[./\\]/).at(-1);
  const grammar = Prism.languages[languages[extension] ?? extension];
  let answer = [];
  try {
    if (typeof grammar === "object") answer = texts.map((text) => linesOf(text, grammar));
  } finally {
    postMessage(answer); // the page pairs answers with questions by their order
  }
};
