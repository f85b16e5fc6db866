package redact

import (
	"slices"
	"strings"
)

var templateWords = []string{"example", "sample", "template", "tmpl", "tpl", "dist", "schema"}

// isSecretFile reports whether a file's name says that it holds secrets and
// little else. It is asked about many words that are not paths at all.
func isSecretFile(path string) bool {
	slash := strings.LastIndexAny(path, `/\`)
	name := path[slash+1:]
	if name == "" || len(name) > 100 {
		return false
	}
	dir := strings.TrimRight(path[:slash+1], `/\`)
	if strings.HasSuffix(dir, ".ssh") {
		return !strings.HasSuffix(name, ".pub") && !strings.HasPrefix(name, "known_hosts") && name != "config" && name != "authorized_keys"
	}
	if name == "credentials" {
		return strings.HasSuffix(dir, ".aws")
	}
	if strings.IndexByte(name, '.') < 0 && !strings.HasPrefix(name, "id_") && name != "_netrc" {
		return false
	}
	name = strings.ToLower(strings.TrimSuffix(name, "~"))
	return isSecretName(name) && !hasPart(name, templateWords...) && !strings.ContainsAny(name, "=(){}[]$,;:\"'`|\n")
}

func isSecretName(name string) bool {
	switch name {
	case ".env", ".envrc", ".flaskenv", ".dev.vars", ".netrc", "_netrc", ".pgpass", ".git-credentials", ".htpasswd", ".pypirc":
		return true
	case "process.env", "import.meta.env", "deno.env", "bun.env", "os.env", "self.env", "this.env", "c.env", "ctx.env":
		return false // code, not files
	}
	stem := name
	extension := ""
	dot := strings.LastIndexByte(name, '.')
	if dot > 0 {
		stem = name[:dot]
		extension = name[dot+1:]
	}
	switch extension {
	case "env", "p8", "p12", "pfx", "ppk", "jks", "keystore":
		return true
	case "pem", "key":
		return !isPublic(stem)
	case "pub", "go", "js", "mjs", "ts", "py", "rb", "rs", "md":
		return false
	case "bak", "backup", "old", "orig":
		return isSecretName(stem)
	}
	return hasPrefix(name, ".env.", ".env-", ".env_", "id_rsa", "id_dsa", "id_ecdsa", "id_ed25519")
}

// isPublic errs towards secret. A private key in a file that it lets through is
// still caught as a key block.
func isPublic(stem string) bool {
	return hasPart(stem, "pub", "public", "pubkey", "publickey") ||
		hasPart(stem, "cert", "cacert", "certificate", "chain", "fullchain", "ca") && !hasPart(stem, "key", "private")
}

func hasPart(name string, wanted ...string) bool {
	parts := strings.FieldsFunc(name, func(r rune) bool { return r == '.' || r == '-' || r == '_' })
	return slices.ContainsFunc(parts, func(part string) bool { return slices.Contains(wanted, part) })
}
