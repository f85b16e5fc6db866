package web

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/mindlog/mindlog/internal/disk"
	"github.com/mindlog/mindlog/internal/home"
	"github.com/mindlog/mindlog/internal/text"
)

// doorsFile keeps ports and their tokens, so that bookmarks outlast a restart. A
// token is good for one port only: if another program takes that port and a
// bookmark shows it the token, the viewer beside it does not accept that token.
const (
	doorsFile = "viewer-tokens"
	mostDoors = 8
)

type door struct{ port, token string }

// listen binds the address. Without a port, it takes the first remembered one
// that is free, or else any.
func listen(ctx context.Context, h home.Home, address string) (net.Listener, string, error) {
	host, port, err := parseAddress(address)
	if err != nil {
		return nil, "", err
	}
	bind := func(port string) (net.Listener, error) {
		return new(net.ListenConfig).Listen(ctx, "tcp", net.JoinHostPort(host, port))
	}
	content, _ := os.ReadFile(h.File(doorsFile)) // without it, new tokens are made
	doors := parseDoors(string(content))
	for _, d := range doors {
		if port == "0" || port == d.port {
			if listener, err := bind(d.port); err == nil {
				return listener, d.token, nil
			}
		}
	}
	listener, err := bind(port)
	if err != nil {
		return nil, "", fmt.Errorf("--addr: %w; leave it out to get a free port", err)
	}
	_, port, _ = net.SplitHostPort(listener.Addr().String()) // a TCP address has both
	fresh := door{port, rand.Text()}
	var text strings.Builder
	for _, d := range append(doors[:min(len(doors), mostDoors-1)], fresh) {
		fmt.Fprintln(&text, d.port, d.token)
	}
	_ = disk.WriteFile(h.File(doorsFile), []byte(text.String())) // on a full disk, only bookmarks suffer
	return listener, fresh.token, nil
}

func parseDoors(saved string) (doors []door) {
	const shortestToken = 26
	for line := range strings.Lines(text.Decode(saved)) {
		fields := strings.Fields(line)
		if len(fields) == 2 && len(fields[1]) >= shortestToken && strings.Trim(fields[1], "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567") == "" &&
			!slices.ContainsFunc(doors, func(d door) bool { return d.port == fields[0] }) {
			doors = append(doors, door{fields[0], fields[1]})
		}
	}
	return doors
}

// parseAddress takes HOST:PORT, or either alone. The port is "0" for any.
func parseAddress(address string) (host, port string, err error) {
	if host, port, err = net.SplitHostPort(address); err != nil {
		if host, port = "", address; address == "" || isLoopback(address) {
			host, port = address, "0"
		}
	}
	number, err := strconv.ParseUint(port, 10, 16)
	switch {
	case err != nil:
		return "", "", fmt.Errorf("--addr: %.60q is no address; give a port, or one such as 127.0.0.1:7777", address)
	case host == "" || strings.EqualFold(host, "localhost"):
		host = "127.0.0.1"
	case !isLoopback(host):
		return "", "", errors.New("--addr: the viewer has no TLS, so it serves only loopback; from another machine, forward its port with ssh -L")
	}
	return strings.Trim(host, "[]"), strconv.FormatUint(number, 10), nil
}

func isLoopback(host string) bool {
	return strings.EqualFold(host, "localhost") || net.ParseIP(strings.Trim(host, "[]")).IsLoopback()
}
