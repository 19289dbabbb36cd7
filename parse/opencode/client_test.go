package opencode

import (
	"bufio"
	"database/sql"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"
)

const clientVariable = "TURNLOG_TEST_OPENCODE_CLIENT"

// TestMain lets the test binary stand in for OpenCode. A writer has to be another
// process, since connections within one share their locks and their index.
func TestMain(m *testing.M) {
	if path := os.Getenv(clientVariable); path != "" {
		serveClient(path)
		return
	}
	os.Exit(m.Run())
}

// hangUp is the statement that closes the client's connection. The next one opens another.
const hangUp = "hang up"

// serveClient runs the quoted statements on each line of its input.
func serveClient(path string) {
	db, err := sql.Open("sqlite", path+"?_pragma=busy_timeout(10000)&_pragma=synchronous(off)")
	if err != nil {
		panic(err)
	}
	db.SetMaxOpenConns(1)
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		statements, err := strconv.Unquote(lines.Text())
		if statements == hangUp {
			db.SetMaxIdleConns(0)
			db.SetMaxIdleConns(1)
		} else {
			_, err = db.Exec(statements)
		}
		fmt.Println(err)
	}
}

type client struct {
	path    string
	process *exec.Cmd
	in      io.Writer
	out     *bufio.Scanner
}

// startClient makes a database in WAL mode whose rows are only in the log.
func startClient(t *testing.T, statements ...string) *client {
	t.Helper()
	c := &client{path: filepath.Join(t.TempDir(), "opencode.db"), process: exec.Command(os.Args[0])}
	c.process.Env = append(os.Environ(), clientVariable+"="+c.path)
	in, err := c.process.StdinPipe()
	must(t, err)
	out, err := c.process.StdoutPipe()
	must(t, err)
	must(t, c.process.Start())
	c.in, c.out = in, bufio.NewScanner(out)
	t.Cleanup(c.kill)
	must(t, c.run("PRAGMA journal_mode = WAL"))
	must(t, c.run(statements...))
	return c
}

func (c *client) run(statements ...string) error {
	for _, statement := range statements {
		fmt.Fprintln(c.in, strconv.Quote(statement))
		if !c.out.Scan() || c.out.Text() != "<nil>" {
			return fmt.Errorf("%s: %s", statement, c.out.Text())
		}
	}
	return nil
}

func (c *client) kill() {
	c.process.Process.Kill()
	c.process.Wait()
}
