package cli

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"
	"unicode"

	"golang.org/x/term"

	"turnlog/handlers/api"
)

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// escapeControls writes control characters and bidirectional marks as \uXXXX, except newlines
// and tabs, so that a terminal does not act on them. JSON has the same escapes, so it stays valid.
func escapeControls(text string) string {
	var safe strings.Builder
	for _, r := range strings.ReplaceAll(text, "\r\n", "\n") {
		if unicode.IsControl(r) && r != '\n' && r != '\t' || unicode.Is(unicode.Bidi_Control, r) {
			fmt.Fprintf(&safe, `\u%04x`, r)
		} else {
			safe.WriteRune(r)
		}
	}
	return safe.String()
}

var lineEnds = strings.NewReplacer("\n", `\n`, "\t", " ")

// oneLine also escapes newlines, so that the text cannot imitate further lines of our output.
func oneLine(text string) string { return lineEnds.Replace(escapeControls(text)) }

// output prints a command's answer. It escapes every string argument, since those come
// from transcripts. Only the format string is trusted.
type output struct {
	*bufio.Writer
	styled bool
}

func newOutput() *output {
	// The console of Windows shows escapes as text unless it is told otherwise.
	styled := isTerminal(os.Stdout) && runtime.GOOS != "windows" && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
	return &output{Writer: bufio.NewWriter(os.Stdout), styled: styled}
}

// markedUp is text that is already escaped and styled.
type markedUp string

func (o *output) line(format string, values ...any) {
	for i, value := range values {
		if text, isText := value.(string); isText {
			values[i] = oneLine(text)
		}
	}
	fmt.Fprintf(o, format+"\n", values...)
}

// Styles, as the parameters of an SGR escape.
const (
	bold      = "1"
	faint     = "2"
	highlight = "1;33"
)

func (o *output) style(style, text string) markedUp {
	if !o.styled {
		return markedUp(oneLine(text))
	}
	return markedUp("\x1b[" + style + "m" + oneLine(text) + "\x1b[0m")
}

// finish reports a failure to write any of the output.
func (o *output) finish() error { return outputError(o.Flush()) }

func outputError(err error) error {
	if err != nil {
		return fmt.Errorf("the output is incomplete: %w; send it somewhere else", err)
	}
	return nil
}

func printJSON(value any) error {
	var encoded strings.Builder
	if err := api.Encode(&encoded, value); err != nil {
		return err
	}
	return printLine(escapeControls(strings.TrimSpace(encoded.String())))
}

func printLine(text string) error {
	_, err := io.WriteString(os.Stdout, text+"\n")
	return outputError(err)
}
