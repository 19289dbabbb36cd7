package faults

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"turnlog/handlers/cli/clitest"
)

// moments returns a wait for a random moment within the time that a whole index
// takes here, and the answers from such an index.
func (m *machine) moments() (await func(), want answers) {
	other := *m
	other.keepDataIn(m.t.TempDir())
	clitest.Binary(m.t)
	start := time.Now()
	other.mustRun("index")
	whole, d := time.Since(start), dice()
	server := other.serve().Indexed()
	defer server.Stop(os.Interrupt)
	return func() { time.Sleep(time.Duration(d.Int64N(int64(whole)))) }, m.answersOf(server)
}

func TestKilledAtRandomMoments(t *testing.T) {
	t.Parallel()
	m := newMachine(t, scaled[int64](1e6, 10e6, 60e6))
	awaitMoment, want := m.moments()
	for round := range scaled(1, 3, 15) {
		for range 2 { // the second may be cut off while it recovers from the first
			command := m.serverCommand()
			if round%3 == 2 {
				command = m.command("index", "--full")
			}
			p := m.StartCommand(command)
			awaitMoment()
			p.Stop(os.Kill)
		}
		server := m.serve()
		m.expectWhole(server, want)
		expectPlainWords(t, server.Stop(os.Kill).Stderr)
		if folders := m.inIndex("."); len(folders) != 1 {
			t.Errorf("the indexes are %v", folders)
		} else if round%3 != 1 { // which leaves one to be rebuilt
			clitest.Must(t, os.RemoveAll(folders[0]))
		}
	}
}

func TestInterruptedAtRandomMomentsWithStreamsOpen(t *testing.T) {
	t.Parallel()
	if runtime.GOOS == "windows" {
		t.Skip("one process cannot send another a Ctrl-C")
	}
	m := newMachine(t, scaled[int64](1e6, 6e6, 60e6))
	awaitMoment, want := m.moments()
	for round := range scaled(2, 4, 20) {
		server := m.serve()
		for _, path := range []string{"/live", "/live/until?session=absent"} {
			defer server.Open(http.MethodGet, path, "").Body.Close()
		}
		var rebuilding sync.WaitGroup
		if round%2 == 1 {
			rebuilding.Go(func() { send(server, http.MethodPost, "/api/reindex?full=1") })
		}
		awaitMoment()
		if got := server.Stop(os.Interrupt); got.Code != 0 || got.Stderr != "" {
			t.Errorf("round %d: %+v", round, got)
		}
		rebuilding.Wait()
	}
	m.expectWhole(m.serve(), want)
}

func TestSeveralStartedAtOnce(t *testing.T) {
	t.Parallel()
	m := newMachine(t, scaled[int64](2e5, 2e6, 30e6))
	want := m.fresh()
	servers := []*clitest.Process{m.StartCommand(m.serverCommand()), m.StartCommand(m.serverCommand())}
	commands := []*clitest.Process{m.StartCommand(m.command("index", "--full")), m.StartCommand(m.command("search", "quince"))}
	for _, p := range commands {
		if got := p.Wait(); got.Code != 0 {
			t.Errorf("%v: %+v", p.Cmd.Args[1:], got)
		}
	}
	contains(t, "the search", commands[1].Stdout(), "/s/synced/1")
	if servers[0].Address() != servers[1].Address() {
		t.Error("both are serving")
	}
	m.expectWhole(m.serve(), want) // which only names the one that is
}

// send is Ask for goroutines other than the test's own, which must not end it.
func send(server *clitest.Server, method, path string) (text string, err error) {
	request, err := http.NewRequest(method, server.URL+path, nil)
	if err != nil {
		return "", err
	}
	request.Header.Set("Authorization", "Bearer "+server.Token)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode != http.StatusOK {
		err = fmt.Errorf("%s: %.300s", response.Status, body)
	}
	return string(body), err
}

func TestManyClientsDuringRebuilds(t *testing.T) {
	t.Parallel()
	m := newMachine(t, scaled[int64](2e5, 1e6, 20e6))
	server := m.serve().Indexed()
	want := m.answersOf(server)
	id := m.corpus.Largest().ID
	paths := append(m.addresses(), "/", "/search?q=error", "/s/"+id, "/s/"+id+"/1?q=the", "/s/"+id+"/1/1?as=raw", "/api/inbox", "/settings")

	var rebuilt atomic.Bool
	var clients sync.WaitGroup
	defer clients.Wait()
	defer rebuilt.Store(true)
	for client := range 32 {
		clients.Go(func() {
			const most = 2000
			for n := 0; n < most && !rebuilt.Load(); n++ {
				path := paths[(client+n)%len(paths)]
				text, err := send(server, http.MethodGet, path)
				if err != nil {
					t.Errorf("GET %s: %v", path, err)
					return
				}
				if right, known := want[path]; known && text != right && !admitsGaps(text) {
					t.Errorf("GET %s: %s", path, difference(text, right))
					return
				}
			}
		})
	}
	for range scaled(1, 2, 4) {
		if _, err := send(server, http.MethodPost, "/api/reindex?full=1"); err != nil {
			t.Error(err)
		}
	}
	rebuilt.Store(true)
	clients.Wait()
	m.expectWhole(server, want)
}
