package shell

import (
	"cmp"
	"slices"
	"strings"
)

// alias has a cmdlet's short names. A foreign one means something to another shell too.
type alias struct{ cmdlet, own, foreign string }

var aliases = [...]alias{
	{"add-content", "ac", ""},
	{"clear-content", "clc", ""},
	{"copy-item", "copy cpi", "cp"},
	{"foreach-object", "", "%"},
	{"get-childitem", "gci", "dir ls"},
	{"get-content", "gc", "cat type"},
	{"move-item", "mi move", "mv"},
	{"new-item", "ni", ""},
	{"remove-item", "del erase rd ri", "rm rmdir"},
	{"rename-item", "ren rni", ""},
	{"select-object", "", "select"},
	{"select-string", "sls", ""},
	{"set-content", "sc", ""},
	{"set-location", "sl", "cd chdir"},
	{"sort-object", "", "sort"},
	{"tee-object", "", "tee"},
	{"where-object", "", "? where"},
	{"write-output", "", "echo write"},
}

// cmdletOf spells out an alias.
func cmdletOf(name string) string {
	lower := strings.ToLower(name)
	for _, row := range aliases {
		if among(row.own, lower) || among(row.foreign, lower) {
			return row.cmdlet
		}
	}
	return name
}

// isCmdlet reports whether a program's name can only be PowerShell's.
func isCmdlet(name string) bool {
	verb, noun, _ := strings.Cut(name, "-")
	if among("Add Clear ConvertFrom ConvertTo Copy Expand Export Get Import Invoke Move New Out Remove Rename Select Set Start Stop Test Wait Write", verb) {
		return noun != "" && noun[0] >= 'A' && noun[0] <= 'Z'
	}
	return TraitsOf(name).Has(Cmdlet) || slices.ContainsFunc(aliases[:], func(row alias) bool { return among(row.own, name) })
}

// Parameters returns the files that a cmdlet is given, with forward slashes, and
// the value of its -Destination or -NewName.
func (c Call) Parameters() (files []string, to string) {
	var path, name string
	var positional []string
	for i := 0; i < len(c.Args); i++ {
		arg := strings.ReplaceAll(c.Args[i], `\`, "/")
		parameter, isNamed := strings.CutPrefix(arg, "-")
		if !isNamed {
			positional = append(positional, arg)
			continue
		}

		parameter, value, joined := strings.Cut(parameter, ":")
		if !joined && !abbreviates(parameter, "append confirm force noclobber nonewline passthru raw recurse verbose whatif") && i+1 < len(c.Args) {
			i++
			value = strings.ReplaceAll(c.Args[i], `\`, "/")
		}
		switch {
		case value == "":
		case abbreviates(parameter, "filepath literalpath path"):
			path = value
		case abbreviates(parameter, "name"):
			name = value
		case abbreviates(parameter, "destination newname"):
			to = value
		}
	}

	if path == "" && len(positional) > 0 {
		path = positional[0]
		positional = positional[1:]
	}
	if to == "" && len(positional) > 0 {
		to = positional[0]
	}
	if name != "" {
		path = cmp.Or(path, ".") + "/" + name
	}
	return strings.FieldsFunc(path, func(r rune) bool { return r == ',' }), to
}

func abbreviates(parameter, names string) bool {
	return strings.Contains(" "+names, " "+strings.ToLower(parameter))
}
