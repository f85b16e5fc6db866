package tools

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/mark3labs/mcp-go/mcp"
)

var update = flag.Bool("update", false, "write the schema snapshot and the tool reference")

type listedTool struct {
	Name, Title, Description  string
	InputSchema, OutputSchema *jsonschema.Schema
	Annotations               mcp.ToolAnnotation
}

type surface struct {
	Tools             []listedTool
	Resources         []struct{ URI, Description string }
	ResourceTemplates []struct{ URITemplate, Description string }
	Prompts           []mcp.Prompt
}

// listEverything asks a server what a client would, and returns the raw results too.
func listEverything(t *testing.T) (listed surface, raw map[string]json.RawMessage) {
	t.Helper()
	server := NewServer(Options{})
	raw = map[string]json.RawMessage{}
	for _, method := range []string{"tools/list", "resources/list", "resources/templates/list", "prompts/list"} {
		response, ok := server.mcp.HandleMessage(t.Context(), fmt.Appendf(nil, `{"jsonrpc":"2.0","id":1,"method":%q}`, method)).(mcp.JSONRPCResponse)
		if raw[method] = mustEncode(response.Result); !ok || json.Unmarshal(raw[method], &listed) != nil {
			t.Fatalf("%s gave %s", method, raw[method])
		}
	}
	return listed, raw
}

func wantFile(t *testing.T, path, want string) {
	t.Helper()
	if *update {
		if err := os.WriteFile(path, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if got, _ := os.ReadFile(path); strings.ReplaceAll(string(got), "\r\n", "\n") != want {
		t.Errorf(`%s does not match the code; run "make docs", and check that the change only adds`, path)
	}
}

func TestTheInterfaceMatchesItsSnapshot(t *testing.T) {
	_, raw := listEverything(t)
	snapshot, _ := json.MarshalIndent(raw, "", "  ")
	wantFile(t, "testdata/interface.json", string(snapshot)+"\n")
}

func TestToolsCostLittleContextAndSayWhatTheyDo(t *testing.T) {
	listed, raw := listEverything(t)
	size := 0
	for _, tool := range listed.Tools {
		size += utf8.RuneCount(mustEncode([]any{tool.Name, tool.Description, tool.InputSchema}))
		if hints := tool.Annotations; *hints.DestructiveHint || *hints.OpenWorldHint || *hints.ReadOnlyHint == (tool.Name == "mindlog_append") {
			t.Errorf("%s has the hints %s", tool.Name, mustEncode(hints))
		}
		for name, argument := range tool.InputSchema.Properties {
			if argument.Description == "" {
				t.Errorf("%s does not describe %s", tool.Name, name)
			}
		}
		if !strings.Contains(instructions, tool.Name) {
			t.Errorf("the instructions do not say when to call %s", tool.Name)
		}
	}
	if size > 7500 || utf8.RuneCountInString(instructions) > 2000 {
		t.Errorf("the tools take %d characters, and the instructions %d", size, utf8.RuneCountInString(instructions))
	}
	// One schema of "true" makes Gemini CLI drop all of a server's tools.
	if text := string(raw["tools/list"]); strings.Count(text, ":true") != strings.Count(text, `Hint":true`) {
		t.Errorf("a schema accepts anything: %s", text)
	}
}

func TestTheReferenceMatchesTheCode(t *testing.T) {
	listed, _ := listEverything(t)
	var page strings.Builder
	page.WriteString(referenceHead)
	for _, tool := range listed.Tools {
		fmt.Fprintf(&page, "\n## `%s`\n\n%s\n\n| Argument | Type | Meaning |\n|---|---|---|\n", tool.Name, tool.Description)
		for _, name := range sortedProperties(tool.InputSchema) {
			argument := tool.InputSchema.Properties[name]
			kind := strings.ReplaceAll(expectation(argument), `"`, "")
			if slices.Contains(tool.InputSchema.Required, name) {
				kind += "; required"
			} else if argument.Default != nil {
				kind += "; default " + string(argument.Default)
			}
			fmt.Fprintf(&page, "| `%s` | %s | %s |\n", name, strings.NewReplacer(",", ", ", "  ", " ", "[", "", "]", "").Replace(strings.ReplaceAll(kind, ", ", ",")), argument.Description)
		}
		fmt.Fprintf(&page, "\nResult: `%s`\n", shape(tool.OutputSchema))
	}
	page.WriteString("\n## Resources\n\n| URI | Holds |\n|---|---|\n")
	for _, resource := range listed.Resources {
		fmt.Fprintf(&page, "| `%s` | %s |\n", resource.URI, resource.Description)
	}
	for _, template := range listed.ResourceTemplates {
		fmt.Fprintf(&page, "| `%s` | %s |\n", template.URITemplate, template.Description)
	}
	page.WriteString("\n## Prompts\n\n| Name | Arguments | Asks the model to |\n|---|---|---|\n")
	for _, prompt := range listed.Prompts {
		var names []string
		for _, argument := range prompt.Arguments {
			names = append(names, "`"+argument.Name+"`")
		}
		fmt.Fprintf(&page, "| `%s` | %s | %s |\n", prompt.Name, strings.Join(names, ", "), prompt.Description)
	}
	wantFile(t, "../docs/reference/tools.md", page.String())
}

// sortedProperties puts the required ones first.
func sortedProperties(schema *jsonschema.Schema) []string {
	var optional []string
	for name := range schema.Properties {
		if !slices.Contains(schema.Required, name) {
			optional = append(optional, name)
		}
	}
	slices.Sort(optional)
	return slices.Concat(schema.Required, optional)
}

func shape(schema *jsonschema.Schema) string {
	if schema.Items != nil {
		return "[" + shape(schema.Items) + "]"
	}
	var fields []string
	for _, name := range sortedProperties(schema) {
		fields = append(fields, name+shape(schema.Properties[name]))
	}
	if fields == nil {
		return ""
	}
	return "{" + strings.Join(fields, ", ") + "}"
}

const referenceHead = `# Tool reference

<!-- Generated from the code by "make docs". -->

Each tool returns ` + "`structuredContent`" + ` that matches its output schema, and the same answer as plain text. Neither
form passes 24,000 characters: what is cut is marked, and can be fetched by ` + "`id` or `cursor`" + `. Empty fields are
left out. "Nothing recorded" is a normal result; a wrong argument is an ` + "`isError`" + ` result that says how to mend the
call. An answer reflects every hook that has returned. [The log](log.md) explains entries, projects and sessions,
and [Provenance](provenance.md) explains spans and edits.
`
