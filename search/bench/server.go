package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// server is a running turnlog.
type server struct {
	ctx        context.Context
	cancel     context.CancelFunc
	process    *exec.Cmd
	url, token string
	started    time.Time
	peakBytes  int64 // the most memory seen during any wait
}

// command gives turnlog nothing of the real environment, which could lead it to real transcripts.
func (b *bench) command(ctx context.Context, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, b.binary, append(args, "--data-dir", b.data)...)
	command.Env = []string{"HOME=" + b.home, "USERPROFILE=" + b.home, "APPDATA=" + filepath.Join(b.home, "AppData", "Roaming")}
	command.Env = append(command.Env, b.variables...)
	command.Stderr = os.Stderr
	return command
}

func (b *bench) start() (*server, error) {
	token, err := b.command(b.ctx, "token").Output()
	if err != nil {
		return nil, fmt.Errorf("%s token: %w", b.binary, err)
	}
	s := &server{token: strings.TrimSpace(string(token))}
	s.ctx, s.cancel = context.WithCancel(b.ctx)
	s.process = b.command(s.ctx, "--no-open", "--listen", "127.0.0.1:0")
	s.process.Cancel = func() error { return s.process.Process.Signal(os.Interrupt) }
	s.process.WaitDelay = 5 * time.Second // and then it is killed
	printed, err := s.process.StdoutPipe()
	if s.started = time.Now(); err == nil {
		err = s.process.Start()
	}
	if err != nil {
		s.cancel()
		return nil, err
	}
	line, _ := bufio.NewReader(printed).ReadString('\n')
	_, address, found := strings.Cut(strings.TrimSpace(line), "http://")
	if !found {
		s.stop()
		return nil, errors.New("turnlog exited without serving")
	}
	s.url = "http://" + address
	return s, nil
}

func (s *server) stop() {
	s.cancel()
	_ = s.process.Wait() // it reports the cancellation
}

var client = &http.Client{Timeout: time.Minute}

// send returns a successful answer, whose body the caller must close.
func (s *server) send(method, path string, header http.Header, body string) (*http.Response, error) {
	request, err := http.NewRequestWithContext(s.ctx, method, s.url+path, strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	maps.Copy(request.Header, header)
	request.Header.Set("Authorization", "Bearer "+s.token)
	request.Header.Set("Accept-Encoding", "identity")
	response, err := client.Do(request)
	if err == nil && response.StatusCode != http.StatusOK {
		defer response.Body.Close()
		said, _ := io.ReadAll(response.Body)
		return nil, fmt.Errorf("%s %s: %s %.200s", method, path, response.Status, said)
	}
	return response, err
}

// request returns a successful answer, and how long it took.
func (s *server) request(method, path string, header http.Header, body string) (answer []byte, took time.Duration, err error) {
	start := time.Now()
	response, err := s.send(method, path, header, body)
	if err != nil {
		return nil, 0, err
	}
	defer response.Body.Close()
	answer, err = io.ReadAll(response.Body)
	return answer, time.Since(start), err
}

func (s *server) get(path string, header http.Header) (body []byte, took time.Duration, err error) {
	return s.request(http.MethodGet, path, header, "")
}

func (s *server) getJSON(path string, value any) error {
	body, _, err := s.get(path, nil)
	if err != nil {
		return err
	}
	return json.Unmarshal(body, value)
}

// longestWait is far more than 10 GB takes to index.
const longestWait = time.Hour

// until returns how long after a moment something came to hold.
func (s *server) until(since time.Time, limit time.Duration, holds func() (bool, error)) (time.Duration, error) {
	for time.Since(since) < limit {
		if used, err := s.usage(); err == nil {
			s.peakBytes = max(s.peakBytes, used.bytes)
		}
		if held, err := holds(); held || err != nil {
			return time.Since(since), err
		}
		// Often enough to be exact, but not so often as to be a load.
		time.Sleep(min(max(time.Since(since)/50, 5*time.Millisecond), 100*time.Millisecond))
	}
	return 0, fmt.Errorf("it did not happen within %v", limit)
}

// reaches waits for a flag of /api/status, and returns the time since the start.
func (s *server) reaches(stage string) (time.Duration, error) {
	return s.until(s.started, longestWait, func() (bool, error) {
		var status map[string]any
		err := s.getJSON("/api/status", &status)
		if problem := status["problem"]; problem != nil {
			err = fmt.Errorf("%v", problem)
		}
		return status[stage] == true, err
	})
}
