package redact

import "strings"

// restOfCommand skips a program's other arguments.
const restOfCommand = `[^|;&]*?`

// passwordFlags lists the programs that take a password after a flag that does not say so.
var passwordFlags = []struct{ programs, flags, example string }{
	{"mysql,mysqldump,mysqladmin,mariadb,mariadb-dump,7z,7za,rar,unrar", ` -p`, "mysql -h db -p############ shop"},
	{"sshpass", ` -p ?`, "sshpass -p '############' ssh build"},
	{"docker login,podman login,registry login,az login,oc login,cf login,mongo,mongosh,mongodump,mongorestore,cqlsh,cypher-shell,twine upload,-keychain",
		` -p +`, "az login --service-principal -u app -p ############"},
	{"sqlcmd,osql,bcp,isql,mosquitto_pub,mosquitto_sub,ipmitool,zip,security import", ` -P ?`, `sqlcmd -S db -U sa -P "############"`},
	{"lftp", ` -u +[\w.@-]+,`, "lftp -u deploy,############ ftp.example.com"},
	{"xfreerdp,xfreerdp3", ` /p:`, "xfreerdp /u:ann /p:############"},
	{"redis-cli,valkey-cli", ` (?:-a|AUTH|auth) +`, "redis-cli -a ############ ping"},
	{"ldapsearch,ldapadd,ldapmodify,ldapdelete,ldapwhoami,add-generic-password,add-internet-password", ` -w +`, "ldapsearch -x -w ############"},
	{"ssh-keygen", ` -[NP] +`, "ssh-keygen -t ed25519 -N '############'"},
	{"openssl", ` (?:-k +|-pass\w* +pass:)`, "openssl pkcs12 -export -passout pass:############"},
	{"keytool,jarsigner", ` -\w*storepass +`, "keytool -list -storepass ############"},
	{"keytool,jarsigner", ` -\w*keypass +`, "keytool -genkey -keypass ############"},
	{"secret set,secrets set", ` (?:-b ?|--body[ =]|--value[ =])`, `gh secret set DEPLOY --body "############"`},
	{"secretsmanager", ` --secret-string[ =]`, "aws secretsmanager create-secret --secret-string ############"},
	{"create secret", ` --from-literal[ =][\w.-]+=`, "kubectl create secret generic db --from-literal=url=############"},
	{"smbclient,rpcclient", ` -U ?[\w\\/.@-]+%`, "smbclient //nas/share -U dev%############"},
}

// passwordPlaces lists the programs, calls and directives that take a password in a certain place.
var passwordPlaces = []struct{ keywords, lead, example string }{
	{"htpasswd ", `htpasswd +-\w*n\w*b\w* +\S+ +|htpasswd +(?:-\w+ +)*-[^\sn]*b[^\sn]* +(?:-\w+ +)*\S+ +\S+ +`, "htpasswd -bc users admin ############"},
	{"net user ", `net user +[\w.-]+ +`, "net user deploy ############ /add"},
	{"net use ", `net use +(?:\w: +)?\\\\\S+ +(?:/user:\S+ +)?`, `net use Z: \\nas\share ############ /user:ann`},
	{"stats auth ", `stats auth +\w+:`, "stats auth admin:############"},
	{"rabbitmqctl ", `rabbitmqctl +(?:add_user|change_password) +\S+ +`, "rabbitmqctl add_user shop ############"},
	{"vault login ", `vault login +`, "vault login ############"},
	{"convertto-securestring ", `(?i:convertto-securestring) +(?:-\w+ +)*`, `ConvertTo-SecureString "############" -AsPlainText`},
	{"requirepass ,masterauth ,rootpw ", `(?:requirepass|masterauth|rootpw) +`, "masterauth ############"},
}

func programRules() []phraseRule {
	var rules []phraseRule
	for _, row := range passwordFlags {
		programs := strings.Split(strings.ReplaceAll(row.programs, ",", " ,")+" ", ",")
		rules = append(rules, phraseRule{keywords: programs, pattern: restOfCommand + row.flags + argument, isSecret: password.isSecret, example: row.example})
	}
	for _, row := range passwordPlaces {
		rules = append(rules, phraseRule{
			keywords: strings.Split(row.keywords, ","), pattern: `(?:` + row.lead + `)` + argument + `(?: +[-/]|[ \t]*(?:[#;|&]|$))`,
			isSecret: password.isSecret, example: row.example,
		})
	}
	return rules
}

// passwordReaders take a password on their standard input.
var passwordReaders = []string{"-password-stdin", "--with-token", "sudo -S", "chpasswd", "passwd --stdin", "secret put", "secret set", "secret create", "vercel env add", "--passphrase-fd"}

var (
	pipedIn    = lazyRegexp(`(?:echo|printf)(?: +-\w+)*(?: +["']?%s(?:\\n)?["']?)? +` + argument + ` *\|[^|;&]*$`)
	hereString = lazyRegexp(`^` + restOfCommand + `<<< *` + argument)
)

// standardInput finds what is given to the password reader at an offset.
func (s *scan) standardInput(at int) {
	from := s.before(at, phraseReach)
	match := pipedIn().FindStringSubmatchIndex(s.text[from:at])
	if match == nil {
		from = at
		match = hereString().FindStringSubmatchIndex(s.rest(at, phraseReach))
	}
	if match == nil {
		return
	}

	value := firstGroup(match)
	if strings.HasPrefix(s.text[at:], "chpasswd") { // it reads user:password
		value.start += strings.IndexByte(s.text[from+value.start:from+value.end], ':') + 1
	}
	if password.isSecret(s.text[from+value.start : from+value.end]) {
		s.add(from+value.start, from+value.end)
	}
}
