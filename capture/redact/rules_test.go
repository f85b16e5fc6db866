package redact

import (
	"encoding/base64"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
)

const alphabet = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"

func draw(rng *rand.Rand, letters string, length int) string {
	drawn := make([]byte, length)
	for i := range drawn {
		drawn[i] = letters[rng.IntN(len(letters))]
	}
	return string(drawn)
}

// fill makes up a secret for each run of # in an example, and returns the last.
func fill(rng *rand.Rand, example string) (text, secret string) {
	text = regexp.MustCompile(`#{2,}`).ReplaceAllStringFunc(example, func(run string) string {
		secret = draw(rng, alphabet, len(run))
		return secret
	})
	if secret == "" {
		secret = text
	}
	return text, secret
}

func seeded() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

// removesNearlyAlways allows for the rare random value that reads like a word.
func removesNearlyAlways(t *testing.T, example string) {
	t.Helper()
	const tries, allowed = 200, 4
	var missed []string
	rng := seeded()
	for range tries {
		text, secret := fill(rng, example)
		if strings.Contains(new(Redactor).Text(text), secret[:len(secret)*2/3]) {
			missed = append(missed, text)
		}
	}
	if len(missed) > allowed {
		t.Errorf("%q: missed %d of %d, such as %q", example, len(missed), tries, missed[0])
	}
}

func TestEachOwnRuleRemovesItsExample(t *testing.T) {
	for _, rule := range ownTokenRules() {
		for _, around := range []string{"%", "use %, then stop", "(%).", `"a\n%\n"`, "?x=%&y=1", "é%é"} {
			removesNearlyAlways(t, strings.Replace(around, "%", rule.example, 1))
		}
	}
	for _, rule := range ownPhraseRules() {
		removesNearlyAlways(t, rule.example)
	}
}

func TestNamedSecretsAreRemoved(t *testing.T) {
	for example := range strings.Lines(`PGPASSWORD=######### psql -h db
export DB_PASSWORD="#########"
DB_PASS=#########
SHOP_PIN=############
password = '#########'
password := "#########"
password: str = "#########"
var password string = "#########"
if password == "#########":
'password' => '#########',
os.environ["DB_PASSWORD"] = "#########"
{"user": "app", "client_secret": "################"}
{\"password\": \"#########\"}
  password: ################
      POSTGRES_PASSWORD: ################
aws_secret_access_key = ########################################
spring.datasource.password=#########
connect(host="db", password="#########")
Server=db;User Id=app;Password=#########;
deploy --password=######### --now
const apiKey = "########################";
x-api-key: ########################
ENCRYPTION_KEY=################################
STRIPE_KEY = "################################"
//registry.example.com/:_authToken=########################
https://example.com/v1?access_token=########################&page=2
curl -H "Authorization: Bearer ####################" localhost
Authorization: Basic ####################
"Authorization": "token ####################"
Cookie: theme=dark; session=########################
postgres://app:#########@localhost/shop
redis://:#########@cache:6379
amqp://app:ab@cd#########@queue/
https://##############################@example.com/repo.git
app:#########@tcp(db:3306)/shop
ENV DB_PASSWORD ################`) {
		removesNearlyAlways(t, strings.TrimSpace(example))
	}
}

func TestOnlyTheSecretGoes(t *testing.T) {
	word := "hunter" + "2"
	for _, form := range []string{
		"PGPASSWORD=% psql\r\n", "postgres://app:%@db/shop", `password = "%" # set by hand`, "  password: %\n  port: 5432",
		"mysql -uroot -p% shop", "my password is %.", "login(password='%', retries=3)",
	} {
		if got, want := new(Redactor).Text(strings.Replace(form, "%", word, 1)), strings.Replace(form, "%", marker(word), 1); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAPlainWordCanBeAPassword(t *testing.T) {
	for _, form := range []string{"host=db password=% sslmode=off", "  password: %", "API_TOKEN=%", "POSTGRES_PASSWORD: %", "https://a:%@b"} {
		if got := new(Redactor).Text(strings.Replace(form, "%", "swordfish", 1)); strings.Contains(got, "swordfish") {
			t.Errorf("%q stays", got)
		}
	}
}

func TestALongSecretGoesWhole(t *testing.T) {
	secret := draw(seeded(), alphabet, 9000)
	for _, before := range []string{"TOKEN=", `token = "`, "Authorization: Basic ", "Bearer ", "sk-"} {
		if got := new(Redactor).Text(before + secret); len(got) > 50 {
			t.Errorf("after %s, %d bytes are left", before, len(got))
		}
	}
}

func TestTheRuleSetIsApplied(t *testing.T) {
	rng := seeded()
	hex := func(length int) string { return draw(rng, "0123456789abcdef", length) }
	for _, secret := range []string{
		"dop_v1_" + hex(64), "shpat_" + hex(32), "gsk_" + draw(rng, alphabet, 52), "dckr_pat_" + draw(rng, alphabet, 27),
		"SG." + draw(rng, alphabet, 22) + "." + draw(rng, alphabet, 43), "lin_api_" + draw(rng, alphabet, 40),
		"AGE-SECRET-KEY-1" + draw(rng, "QPZRY9X8GF2TVDW0S3JN54KHCE6MUA7L", 58),
	} {
		if got := new(Redactor).Text("try (" + secret + "), gitleaks:allow"); got != "try ("+marker(secret)+"), gitleaks:allow" {
			t.Errorf("%s: got %q", secret[:6], got)
		}
	}
	if secret := hex(32); strings.Contains(new(Redactor).Text("datadog_key: "+secret), secret) {
		t.Error("a token known by its provider's name was kept")
	}
}

// An update of the rule set must not change its form unnoticed.
func TestTheRuleSetCanBeRead(t *testing.T) {
	rules, withEntropy := providerRules(), 0
	for _, rule := range rules {
		if pattern, err := regexp.Compile(rule.pattern); err != nil || rule.group > pattern.NumSubexp() {
			t.Errorf("%s: %v", rule.name, err)
		}
		if len(rule.keywords) == 0 {
			t.Errorf("%s has no keyword", rule.name)
		}
		if rule.minEntropy > 0 {
			withEntropy++
		}
	}
	if len(rules) < 400 || withEntropy < len(rules)/2 {
		t.Errorf("%d rules, %d with a least entropy", len(rules), withEntropy)
	}
}

const ordinaryText = `password := cfg.Password
token = get_token()
password = os.environ["DB_PASSWORD"]
self.password = password
connect(user=user, password=db_password)
connect(password=secret2, port=1)
    password=hashed,
def login(user: str, password: str, token: Optional[str] = None):
  password: string;
  password?: string
  apiKey: process.env.OPENAI_API_KEY,
	Password: req.Password,
	PrivateKey: testP256PrivateKey,
	Password string ` + "`json:\"password\"`" + `
let secret: Vec<u8> = Vec::new();
password: uint32
password: SecretStr
password = hashedPwd
private_key = Ed25519PrivateKey.generate()
Token: "#d8dee9",
DB_PASSWORD=${DB_PASSWORD}
DB_PASSWORD=$PASSWORD
DB_PASSWORD="$(pass show db)"
DB_PASSWORD=
API_KEY=your-api-key-here
API_KEY=<your key>
TOKEN = settings.TOKEN
token: ${{ secrets.GITHUB_TOKEN }}
password: "{{ vault_password }}"
"password": "Enter your password"
const envPassword = "DB_PASSWORD"
FIELD_PASSWORD = "password"
url = "db?password=" + password + "&ssl=1"
fmt.Printf("password=%s\n", password)
password_file = "/run/secrets/db"
max_tokens = 100000000
token = "identifier"
Authorization: Bearer $TOKEN
Authorization: Bearer <token>
Use Bearer authentication for each request.
postgres://user:password@localhost/db
postgres://app:${PGPASSWORD}@db/shop
http://localhost:3000/@scope/package
ssh://git@example.com:22/repo.git
PWD=/home/dev/shop
--- PASS: TestLogin2Factor (0.01s)
The tests pass: ` + "`MeasureRepoWithOptions`" + `
The password is required, and the password reset is sent by mail.
docker run -u 1000:1000 app
mysql -u root -p shop
commit 9fceb02d0ae598e95dc970b74767f19372d61af8
sourcegraph 9fceb02d0ae598e95dc970b74767f19372d61af8
key: 9fceb02d0ae598e95dc970b74767f19372d61af8
"key": "123e4567-e89b-42d3-a456-426614174000"
session_id = "123e4567-e89b-42d3-a456-426614174000"
sha256:e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855
golang.org/x/sys v0.1.0 h1:kunALQeHf1/185U1i0GOB/fy1IPRDDpuoOOqRReG57U=
class="task-list-item sk-folding-cube-container-large"
if strings.HasPrefix(text, "-----BEGIN RSA PRIVATE KEY-----") {
	return parsePrivateKeyFromMemory(text)
}
`

func TestOrdinaryTextStays(t *testing.T) {
	got := strings.Split(new(Redactor).Text(ordinaryText), "\n")
	for i, want := range strings.Split(ordinaryText, "\n") {
		if got[i] != want {
			t.Errorf("%q became %q", want, got[i])
		}
	}
}

func armored(label string, width int) (block string, body []string) {
	encoded := base64.StdEncoding.EncodeToString([]byte(draw(seeded(), alphabet, 343)))
	for ; len(encoded) > width; encoded = encoded[width:] {
		body = append(body, encoded[:width])
	}
	body = append(body, encoded)
	return "-----BEGIN " + label + "-----\n" + strings.Join(body, "\n") + "\n-----END " + label + "-----\n", body
}

func TestPrivateKeysGoInAnyWrapping(t *testing.T) {
	for _, width := range []int{64, 70} {
		block, body := armored("RSA PRIVATE"+" KEY", width)
		for name, text := range map[string]string{
			"plain":       block,
			"CRLF":        strings.ReplaceAll(block, "\n", "\r\n"),
			"JSON":        `{"pem": "` + strings.ReplaceAll(block, "\n", `\n`) + `"}`,
			"one line":    strings.ReplaceAll(block, "\n", " "),
			"numbered":    strings.ReplaceAll(block, "\n", "\n    12→"),
			"diff":        strings.ReplaceAll(block, "\n", "\n+"),
			"source":      strings.ReplaceAll(block, "\n", "\\n\" +\n\t\""),
			"encrypted":   strings.Replace(block, "\n", "\nProc-Type: 4,ENCRYPTED\n\n", 1),
			"no header":   strings.SplitN(block, "\n", 4)[3],
			"no armor":    strings.Join(body[1:4], "\n"),
			"without end": strings.Split(block, body[4])[0],
		} {
			got := new(Redactor).Text(text)
			for _, line := range body {
				if strings.Contains(got, line) {
					t.Errorf("%s, %d wide: %q is left", name, width, line)
				}
			}
			if strings.Count(got, "\n") != strings.Count(text, "\n") {
				t.Errorf("%s: the number of lines changed", name)
			}
		}
	}
}

func TestCertificatesStay(t *testing.T) {
	certificate, _ := armored("CERTIFICATE", 64)
	key, _ := armored("PRIVATE"+" KEY", 64)
	if got := new(Redactor).Text(certificate + key + certificate); strings.Count(got, certificate) != 2 || strings.Contains(got, key) {
		t.Errorf("got %s", got)
	}
}
