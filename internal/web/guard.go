package web

import (
	"crypto/subtle"
	"net"
	"net/http"
)

const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

// guard wants the token in every URL. A cookie would be sent to every other
// server on this machine, whatever its port.
func (v *viewer) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", contentPolicy)
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Referrer-Policy", "no-referrer")
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("Cross-Origin-Opener-Policy", "same-origin")
		header.Set("Cache-Control", "no-store")
		host, _, err := net.SplitHostPort(r.Host) // any port will do, for a tunnel's sake
		if err != nil {
			host = r.Host
		}
		switch query := r.URL.Query(); {
		case !isLoopback(host):
			http.Error(w, "The viewer answers only as localhost.", http.StatusForbidden)
		case equal(query.Get("token"), v.token):
			next.ServeHTTP(w, r)
		case v.admit(query.Get("ticket")):
			http.Redirect(w, r, "/?token="+v.token, http.StatusSeeOther)
		default:
			http.Error(w, `This address lacks the viewer's token. Open the URL that "mindlog ui" printed.`, http.StatusUnauthorized)
		}
	})
}

// admit spends the ticket. The browser is started with that instead of the
// token, since other users can read a command line.
func (v *viewer) admit(given string) bool {
	ticket := v.ticket.Load()
	return ticket != nil && equal(given, *ticket) && v.ticket.CompareAndSwap(ticket, nil)
}

func equal(a, b string) bool { return subtle.ConstantTimeCompare([]byte(a), []byte(b)) == 1 }
