package fixes

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/mindlog/mindlog/internal/text"
)

// incidental matches what differs between two runs that fail in the same way.
var incidental = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(strings.Join([]string{
		`^E\s+`, // pytest's margin
		`(/private)?/(tmp|var/folders|var/tmp)/[^\s'":,)]*|(?i:[a-z]:\\\S*\\temp\\)[^\s'":,)]*`, // temporary paths
		`(^|[\s'"(=])([A-Za-z]:)?([/\\]+[\w.@+-]+){2,}[/\\]+`,                                   // the folders of a checkout
		`\d{4}[-/]\d\d[-/]\d\d[T ]\d\d:\d\d(:\d\d)?([.,]\d+)?(Z|[+-]\d\d:?\d\d)?|\d\d:\d\d:\d\d([.,]\d+)?`,
		`\b(\d+m)?\d+(\.\d+)? ?(ns|µs|ms|s|secs?|seconds)\b`,
		`^\d+:\d+|:\d+(:\d+)?\b|\(\d+(,\d+)?\):|\[\d+,\d+\]|\(\d{4,}\)|\b(line|column|col|pid|goroutine) \d+`, // places, ports and processes
		`\b0x[\da-fA-F]{5,}|\b[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}\b|\b[\da-f]{12,}\b`,                      // addresses and ids
	}, "|"))
})

// servicePort matches an address whose port is too low to have been chosen at random.
var servicePort = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(localhost|(\d+\.){3}\d+|::1\]?):([12]?\d{1,4})\b`)
})

// normalise leaves of a message what would be the same in another run.
func normalise(line string) string {
	const longest = 300
	line = text.Head(strings.TrimSpace(line), 2*longest)
	line = servicePort().ReplaceAllString(line, "$1 port $3")
	line = incidental().ReplaceAllLiteralString(line, " ")
	return text.Head(strings.TrimLeft(text.OneLine(line), ": -"), longest)
}

// selfEvident matches the messages that tell their own remedy, or that have many causes.
var selfEvident = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(strings.Join([]string{
		`undefined: [a-z\d]+( |$)|(?i:(undefined|cannot find) (name|value)) .[a-z\d]+. ?|\b[a-z\d]+.? is not defined`,
		`and not used|but (not|never) (used|read)|but unused|is never (used|read)|is unused|(?i:unused (import|variable))`,
		`(?i:syntax ?error)|redeclared in|other declaration of|^# |\*\*\* \[`,
		`failed to push some refs|could not apply|(?i:merge conflict|merge failed)|complete log of this run|^npm (ERR!|error) (path|command|location|workspace) `,
	}, "|"))
})

// stockWords make up messages that could be about anything.
const stockWords = " error errors err failed failure failures fail fails fatal panic exception traceback most recent call last exit exited code status " +
	"command commands not found such file files directory the and for with from was were has have had been are cannot can could unable invalid unknown " +
	"unexpected expected received actual got want but missing return returned value values type types argument arguments too many few enough " +
	"undefined null nil none true false pointer dereference memory address runtime index out range bounds length read reading properties property " +
	"object function assert assertion assertionerror typeerror valueerror runtimeerror indexerror test tests build compile compilation task script " +
	"npm pnpm yarn make bash zsh eval line permission denied connection refused timeout timed context deadline exceeded canceled segmentation fault " +
	"core dumped aborted killed signal non zero see above more details something went wrong occurred internal server process finished ended " +
	"equal should elifecycle lifecycle errno this that run running try again use usage statement declaration token end input eof typecheck " +
	"some emitted while check checks problem problems issue issues "

// isSpecific reports whether a message has anything to tell it from others of its form.
func isSpecific(message string) bool {
	return !selfEvident().MatchString(message) && slices.ContainsFunc(wordsOf(message), func(word string) bool {
		const shortest = 3
		isMissing := strings.Contains(message, "not found") && len(word) == 2 && word != "sh" // such as go or uv
		return isMissing || len(word) >= shortest && !strings.Contains(stockWords, " "+word+" ")
	})
}

// isComplaint reports whether a line reads as an error.
func isComplaint(line string) bool {
	const complaints = " error err fatal failed not no cannot unable denied refused invalid unknown unrecognized missing must required requires "
	const longest = 400
	return len(line) < longest && slices.ContainsFunc(wordsOf(line), func(word string) bool {
		return strings.Contains(complaints, " "+word+" ") || strings.HasSuffix(word, "error") || strings.HasSuffix(word, "exception")
	})
}

func wordsOf(line string) []string {
	return strings.FieldsFunc(strings.ToLower(line), func(r rune) bool { return r != '_' && !unicode.IsLetter(r) })
}
