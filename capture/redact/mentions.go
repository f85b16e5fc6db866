package redact

import (
	"strings"
	"sync"
)

// A mention is a telling name, wherever it stands: in quotes, in a tag, in prose.
type mention struct {
	span
	name string
	role role
	// foreign means that the name is another language's word for password.
	foreign bool
	// before is the line up to the name, and after the text that follows it.
	before, after string
}

// foreignWords are other languages' words for password. Upper-case forms are listed
// where their bytes differ by more than the index allows for.
var foreignWords = []string{
	"passwort", "kennwort", "contraseña", "contrasena", "contrasenya", "senha", "palavra-passe", "mot de passe", "mot_de_passe",
	"motdepasse", "mdp", "wachtwoord", "hasło", "haslo", "heslo", "jelszó", "jelszo", "lösenord", "losenord", "passord", "adgangskode",
	"salasana", "parola d'ordine", "parola", "şifre", "Şifre", "sifre", "lozinka", "kata sandi", "mật khẩu", "пароль", "ПАРОЛЬ", "парола", "κωδικός",
	"密码", "密碼", "口令", "パスワード", "비밀번호", "암호", "סיסמה", "كلمة المرور", "كلمة السر", "رمز عبور", "पासवर्ड", "รหัสผ่าน",
}

// nameStems finds what may be a telling name, and says whether it is foreign.
var nameStems = sync.OnceValue(func() *keywordIndex[bool] {
	index := new(keywordIndex[bool])
	for _, stem := range []string{"pass", "pw", "psk", "secret", "token", "key", "_salt"} {
		index.add(stem, false)
	}
	for _, word := range foreignWords {
		index.add(word, true)
	}
	return index
})

// mentionReach is how far from a name its value may stand.
const mentionReach = 320

// mentions finds the values that stand beside a telling name other than as name=value.
func (s *scan) mentions(starts []int) {
	read := 0
	for at, stem := range nameStems().among(s.text, starts) {
		if at < read {
			continue
		}
		m, ok := s.mentionAt(at, stem)
		if !ok {
			continue
		}
		read = m.end

		m.after = s.text[m.end:min(len(s.text), m.end+mentionReach)]
		if m.role == maybeKey && !hasToken(m.after) {
			continue
		}
		m.before = s.text[s.before(m.start, longestName):m.start]
		s.neighbour(m)
		s.field(m)
		s.nextLines(m)
		s.column(m)
		s.inserted(m)
	}
}

func (s *scan) mentionAt(at int, stem keyword[bool]) (mention, bool) {
	floor := max(0, at-longestName)
	start := floor + skipBack(s.text[floor:], at-floor, nameChar)
	end := at + len(stem.text)
	if !stem.rule {
		end = skip(s.text[:min(len(s.text), end+longestName)], end, nameChar)
		end = skipBack(s.text, end, joiner)
	}

	m := mention{span: span{min(at, afterEscape(s.text, start)), end}, foreign: stem.rule}
	m.name = s.text[m.start:m.end]
	if !m.foreign {
		m.role = s.roleAt(m.span)
		return m, m.role == password || m.role == credential || m.role == maybeKey
	}

	// Long words end compounds too. A short one may end any other word.
	const long = 8
	m.role = password
	beginsAWord := len(stem.text) >= long || !is(stem.text[0], letter) || beginsWord(m.name, at-m.start)
	return m, beginsAWord && (end == len(s.text) || !is(s.text[end], letter))
}

// roleAt also reads the word before, as in "API key".
func (s *scan) roleAt(name span) role {
	r := roleOf(s.text[name.start:name.end])
	if r != maybeKey || name.end-name.start != len("key") || name.start == 0 || s.text[name.start-1] != ' ' {
		return r
	}
	start := skipBack(s.text, name.start-1, letter)
	return min(roleOf(s.text[start:name.start-1]+"_key"), credential)
}

func hasToken(text string) bool {
	for run := range longRuns(text) {
		if isScrambled(text[run.start:run.end]) {
			return true
		}
	}
	return false
}

// isShouted reports whether the name is in capitals, as an environment variable's is.
func (m mention) isShouted() bool { return count(m.name, lower) == 0 && count(m.name, upper) > 0 }

// isValue judges what stands where only the name's value can.
func (m mention) isValue(value string) bool {
	return m.role.isSecret(value) && !isNameFor(m.name, value)
}

// looksLikeValue judges what stands where code or prose could too.
func (m mention) looksLikeValue(value string) bool {
	if len(value) < 6 || strings.ContainsAny(value, " \t") || count(value, letter) == 0 || isCode(value) || !m.isValue(value) {
		return false
	}
	isSlug := all(value, lower|digit|joiner|base64Sign) && strings.ContainsAny(value, "/=")
	return isScrambled(value) || !isSlug && (count(value, digit) > 0 || strings.ContainsAny(value[1:len(value)-1], "!@#$%^&*"))
}
