package clitest

import (
	"encoding/json"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"
)

// Server is a serving Process.
type Server struct {
	*Process
	URL   string
	Token string
}

// Serve starts turnlog on a free port with no browser, and waits until it
// answers. The index may be unfinished.
func (h *Home) Serve(args ...string) *Server {
	h.t.Helper()
	p := h.Start(append([]string{"--no-open", "--listen", "127.0.0.1:0"}, args...)...)
	server := &Server{Process: p, URL: p.Address()}
	tokenArgs := []string{"token"}
	if i := slices.Index(args, "--data-dir"); i >= 0 {
		tokenArgs = append(tokenArgs, args[i:i+2]...)
	}
	server.Token = strings.TrimSpace(h.Output(tokenArgs...))
	return server
}

var printedAddress = regexp.MustCompile(`(http://\S+)\n`)

// Address waits for the local address that a serving process prints.
func (p *Process) Address() string {
	p.t.Helper()
	Eventually(p.t, "turnlog's address", func() bool { return p.Exited() || printedAddress.MatchString(p.Stdout()) })
	match := printedAddress.FindStringSubmatch(p.Stdout())
	if match == nil {
		p.t.Fatal("turnlog exited without serving")
	}
	return match[1]
}

// Open sends a request with the token. The caller closes the body.
func (s *Server) Open(method, path, body string) *http.Response {
	s.t.Helper()
	request, err := http.NewRequest(method, s.URL+path, strings.NewReader(body))
	Must(s.t, err)
	request.Header.Set("Authorization", "Bearer "+s.Token)
	response, err := http.DefaultClient.Do(request)
	Must(s.t, err)
	return response
}

// Ask sends a request with the token, and returns the whole answer.
func (s *Server) Ask(method, path, body string) (status int, text string) {
	s.t.Helper()
	response := s.Open(method, path, body)
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	Must(s.t, err)
	return response.StatusCode, string(answer)
}

// GetJSON decodes an answer, which must be a success.
func (s *Server) GetJSON(path string, value any) {
	s.t.Helper()
	status, text := s.Ask(http.MethodGet, path, "")
	if status != http.StatusOK {
		s.t.Fatalf("GET %s: %d %s", path, status, text)
	}
	Must(s.t, json.Unmarshal([]byte(text), value))
}

// Indexed waits until the index is complete.
func (s *Server) Indexed() *Server {
	s.t.Helper()
	Eventually(s.t, "a complete index", func() bool {
		var status struct{ Complete bool }
		s.GetJSON("/api/status", &status)
		return status.Complete
	})
	return s
}
