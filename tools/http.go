package tools

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/server"
	"golang.org/x/time/rate"
)

// The limits of the HTTP transport.
const (
	maxBodySize       = 32 << 20
	requestsPerSecond = 200
	requestBurst      = 1000
	sessionIdleTime   = 24 * time.Hour
)

// ListenAndServe serves Streamable HTTP at /mcp until ctx ends, and tells
// listening its URL. An address without a host means loopback.
func (s *Server) ListenAndServe(ctx context.Context, address string, listening func(url string)) error {
	token, err := s.client.Home.Token(rand.Text())
	if err != nil {
		return err
	}
	if !strings.Contains(address, ":") {
		address = ":" + address
	}
	if strings.HasPrefix(address, ":") {
		address = "127.0.0.1" + address
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
	if err != nil {
		return fmt.Errorf("--http: %w", err)
	}
	if bound, ok := listener.Addr().(*net.TCPAddr); ok && !bound.IP.IsLoopback() {
		s.log.Warn().Msg("listening beyond loopback without TLS: the token and the log cross the network in the clear")
	}

	mux := http.NewServeMux()
	mux.Handle("/mcp", guard(token, server.NewStreamableHTTPServer(s.mcp,
		server.WithMaxRequestBodyBytes(maxBodySize), server.WithSessionIdleTTL(sessionIdleTime))))
	web := &http.Server{Handler: mux, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute, MaxHeaderBytes: 64 << 10}
	defer context.AfterFunc(ctx, func() { _ = web.Close() })()
	listening("http://" + listener.Addr().String() + "/mcp")
	if err := web.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// guard refuses web pages, strangers and floods, in that order, so that neither
// of the first two can spend the allowance of a real client.
func guard(token string, next http.Handler) http.Handler {
	limiter := rate.NewLimiter(requestsPerSecond, requestBurst)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		scheme, given, _ := strings.Cut(r.Header.Get("Authorization"), " ")
		switch {
		case !isLocalOrigin(r.Header.Get("Origin")):
			http.Error(w, "requests from a foreign Origin are refused", http.StatusForbidden)
		case !strings.EqualFold(scheme, "Bearer") || subtle.ConstantTimeCompare([]byte(strings.TrimSpace(given)), []byte(token)) != 1:
			w.Header().Set("WWW-Authenticate", `Bearer realm="mindlog"`)
			http.Error(w, `send "Authorization: Bearer TOKEN"; the token is MINDLOG_TOKEN, or else in the file "token" of the data folder`, http.StatusUnauthorized)
		case r.ContentLength > maxBodySize:
			http.Error(w, fmt.Sprintf("the body is larger than %d MB", maxBodySize>>20), http.StatusRequestEntityTooLarge)
		case !limiter.Allow():
			w.Header().Set("Retry-After", "1")
			http.Error(w, fmt.Sprintf("more than %d requests a second", requestsPerSecond), http.StatusTooManyRequests)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

// isLocalOrigin accepts a client that is no browser, and a page of this machine.
func isLocalOrigin(origin string) bool {
	if origin == "" {
		return true
	}
	parsed, err := url.Parse(origin)
	return err == nil && (parsed.Hostname() == "localhost" || net.ParseIP(parsed.Hostname()).IsLoopback())
}
