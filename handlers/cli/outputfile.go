package cli

import (
	"io"

	"turnlog/handlers/outfile"
)

// outputFlag lets a command write its own file, since PowerShell before 7.4 re-encodes what > is given.
type outputFlag struct {
	Output string `short:"o" placeholder:"FILE" help:"Write this file, which only you can read, instead of printing."`
}

// sink takes a command's whole output from the function that writes it.
type sink func(write func(io.Writer) error) error

// text writes an output that is at hand.
func (s sink) text(text string) error {
	return s(func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	})
}

// sink returns the place that the flag names, or else stdout. It refuses a file that must not
// be replaced, such as the source that the command reads, which may be empty.
func (f outputFlag) sink(g *globals, source string, stdout sink) (sink, error) {
	if f.Output == "" || f.Output == "-" || f.Output == "/dev/stdout" { // replacing what that leads to would undo a >>
		return stdout, nil
	}
	protected := outfile.Protected{Source: source}
	// A file can be exported with no home folder. Transcripts are then known by their content alone.
	if in, err := g.instance(); err == nil {
		setup, err := in.Setup()
		if err != nil {
			return nil, err
		}
		protected.Roots, protected.DataDir = setup.Roots(), in.Data
	}
	file, err := outfile.Check(expandHome(f.Output), protected)
	if err != nil {
		return nil, err
	}
	return func(write func(io.Writer) error) error {
		ctx, release := untilSignal(exitInterrupted)
		defer release()
		return file.Write(ctx, write)
	}, nil
}
