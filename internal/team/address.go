package team

import (
	"errors"
	"fmt"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/jackc/pgservicefile"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

// An address is a URL and the environment in which it was given. pgx reads only
// the process's own, so the variables become parameters of the URL.
type address struct {
	URL string            `json:"url"`
	Env map[string]string `json:"env,omitempty"`
}

// parameters holds the connection parameter for which each variable stands.
var parameters = map[string]string{
	"PGHOST": "host", "PGPORT": "port", "PGDATABASE": "dbname", "PGUSER": "user",
	"PGSERVICE": "service", "PGSERVICEFILE": "servicefile", "PGPASSWORD": "password", "PGPASSFILE": "passfile",
	"PGAPPNAME": "application_name", "PGCONNECT_TIMEOUT": "connect_timeout", "PGOPTIONS": "options",
	"PGSSLMODE": "sslmode", "PGSSLKEY": "sslkey", "PGSSLCERT": "sslcert", "PGSSLCERTMODE": "sslcertmode", "PGSSLSNI": "sslsni",
	"PGSSLROOTCERT": "sslrootcert", "PGSSLPASSWORD": "sslpassword", "PGSSLNEGOTIATION": "sslnegotiation",
	"PGTARGETSESSIONATTRS": "target_session_attrs", "PGCHANNELBINDING": "channel_binding", "PGREQUIREAUTH": "require_auth",
	"PGMINPROTOCOLVERSION": "min_protocol_version", "PGMAXPROTOCOLVERSION": "max_protocol_version",
}

var (
	// destination holds the variables that say where events go, and as whom.
	destination = []string{"PGHOST", "PGPORT", "PGDATABASE", "PGUSER", "PGSERVICE", "PGSERVICEFILE"}
	secrets     = []string{"PGPASSWORD", "PGSSLPASSWORD"}
	files       = []string{"PGSERVICEFILE", "PGPASSFILE", "PGSSLKEY", "PGSSLCERT", "PGSSLROOTCERT"}
)

// newAddress takes the variables of a caller in the folder dir.
func newAddress(rawURL string, env map[string]string, dir string) address {
	a := address{strings.TrimSpace(rawURL), map[string]string{}}
	for name, value := range env {
		if slices.Contains(files, name) && !filepath.IsAbs(value) && value != "system" {
			value = filepath.Join(dir, value)
		}
		if parameters[name] != "" || name == "HOME" {
			a.Env[name] = value
		}
	}
	return a
}

// toRemember leaves out the passwords that the user kept out of the URL.
func (a address) toRemember() address {
	a.Env = maps.Clone(a.Env)
	maps.DeleteFunc(a.Env, func(name, _ string) bool { return slices.Contains(secrets, name) })
	return a
}

// calledFrom lets a later caller's variables override the remembered ones, but
// never send events anywhere else than where the user agreed to.
func (a address) calledFrom(caller address) address {
	env := map[string]string{}
	maps.Copy(env, a.Env)
	for name, value := range caller.Env {
		if !slices.Contains(destination, name) {
			env[name] = value
		}
	}
	return address{a.URL, env}
}

// config ranks its sources as libpq does: the URL, a service, the variables, the
// files in the home folder. No error quotes the URL.
func (a address) config() (*pgx.ConnConfig, error) {
	given, err := urlParameters(a.URL)
	if err != nil {
		return nil, err
	}
	added := homeFiles(a.Env["HOME"])
	for name, value := range a.Env {
		if key := parameters[name]; key != "" {
			added[key] = value
		}
	}
	maps.Copy(added, given)
	if services, err := pgservicefile.ReadServicefile(added["servicefile"]); err == nil { // pgx reports what is wrong
		if service, err := services.GetService(added["service"]); err == nil {
			maps.Copy(given, service.Settings)
		}
	}
	full, separator := strings.TrimRight(a.URL, "?&"), "?"
	if strings.Contains(full, "?") {
		separator = "&"
	}
	for key, value := range added {
		if _, overridden := given[key]; !overridden {
			full, separator = full+separator+key+"="+strings.ReplaceAll(url.QueryEscape(value), "+", "%20"), "&"
		}
	}
	config, err := pgx.ParseConfig(full)
	if mistake, ok := errors.AsType[*pgconn.ParseConfigError](err); ok {
		mistake.ConnString = ""
		reason := strings.TrimPrefix(mistake.Error(), "cannot parse ``: ")
		if strings.HasPrefix(reason, "failed to parse as URL") { // its cause may quote any part
			return nil, errMalformedURL
		}
		return nil, fmt.Errorf("the URL or a PG* variable is wrong: %s", reason)
	}
	return config, err
}

var errMalformedURL = errors.New("the URL is malformed: it should read postgres://user:password@host:port/database, " +
	"with any of @ / ? & % or a space in a name or a password percent-encoded")

// urlParameters finds which parameters a URL sets. It refuses one in which a piece
// of the password might be taken for a host or a database, and so be shown.
func urlParameters(rawURL string) (map[string]string, error) {
	scheme, rest, found := strings.Cut(rawURL, "://")
	if !found || scheme != "postgres" && scheme != "postgresql" {
		return nil, errors.New("the URL must begin with postgres://")
	}
	location, query, _ := strings.Cut(rest, "?")
	hosts, database, _ := strings.Cut(location, "/")
	var user, password string
	if login, after, found := strings.Cut(hosts, "@"); found {
		user, password, _ = strings.Cut(login, ":")
		hosts = after
	}
	if _, err := url.PathUnescape(rest); err != nil || strings.Contains(hosts+database+query, "@") {
		return nil, errMalformedURL
	}
	given := map[string]string{"user": user, "password": password, "dbname": database, "host": hosts}
	if colon := strings.LastIndexByte(hosts, ':'); colon > strings.LastIndexByte(hosts, ']') {
		given["host"], given["port"] = hosts[:colon], hosts[colon+1:]
	}
	for pair := range strings.SplitSeq(query, "&") {
		key, value, _ := strings.Cut(pair, "=")
		given[key], _ = url.PathUnescape(value) // checked above
	}
	maps.DeleteFunc(given, func(_, value string) bool { return value == "" })
	return given, nil
}

// homeFiles gives the files that libpq looks for in a home folder. On Windows they
// are in %APPDATA%, which the daemon shares with its user.
func homeFiles(home string) map[string]string {
	found := map[string]string{}
	if home == "" || runtime.GOOS == "windows" {
		return found
	}
	found["passfile"], found["servicefile"] = filepath.Join(home, ".pgpass"), filepath.Join(home, ".pg_service.conf")
	exists := func(path string) bool {
		_, err := os.Stat(path)
		return err == nil
	}
	folder := filepath.Join(home, ".postgresql")
	if root := filepath.Join(folder, "root.crt"); exists(root) {
		found["sslrootcert"] = root
	}
	if cert, key := filepath.Join(folder, "postgresql.crt"), filepath.Join(folder, "postgresql.key"); exists(cert) && exists(key) {
		found["sslcert"], found["sslkey"] = cert, key
	}
	return found
}
