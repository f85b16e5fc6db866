package main

import "encoding/json"

// desktopPlatforms names, as a bundle's manifest does, the systems that have Claude Desktop.
var desktopPlatforms = map[string]string{"darwin": "darwin", "windows": "win32"}

// desktopBundle lists the files of an .mcpb bundle. Claude Desktop has no project
// folder, so its server reads every project.
func desktopBundle(version, system string, programs []file) ([]file, error) {
	type object = map[string]any
	server := "server/" + programName("mcp-server", system)
	manifest, err := json.MarshalIndent(object{
		"manifest_version": "0.3",
		"name":             "mindlog",
		"version":          version,
		"description":      "Search what your coding agents heard, thought, said and did, and ask why a line exists.",
		"author":           object{"name": "The mindlog authors"},
		"license":          "MIT",
		"tools_generated":  true,
		"compatibility":    object{"platforms": []string{desktopPlatforms[system]}},
		"server": object{
			"type":        "binary",
			"entry_point": server,
			"mcp_config":  object{"command": "${__dirname}/" + server, "args": []string{"--project", "all", "--brief"}},
		},
	}, "", "  ")
	if err != nil {
		return nil, err
	}
	licence, err := readFiles(".", "LICENSE")
	return append(append(under("server", programs), licence...), file{"manifest.json", 0o644, manifest}), err
}
