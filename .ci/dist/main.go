// Dist builds the release archives and their checksums into dist/. Run it from
// the top of the repository, as `make dist` does.
package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"cmp"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

const out = "dist"

func main() {
	version := flag.String("version", "dev", "the name of the build")
	targets := flag.String("targets", "", "the systems to build for, such as linux/amd64")
	flag.Parse()
	if err := build(*version, strings.Fields(*targets)); err != nil {
		log.Fatal(err)
	}
}

func build(version string, targets []string) error {
	if err := cmp.Or(os.RemoveAll(out), os.Mkdir(out, 0o755)); err != nil {
		return err
	}
	var sums bytes.Buffer
	for _, target := range targets {
		name, content, err := archive(version, target)
		if err == nil {
			err = os.WriteFile(filepath.Join(out, name), content, 0o644)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", target, err)
		}
		fmt.Println(filepath.Join(out, name))
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(content), name)
	}
	return os.WriteFile(filepath.Join(out, "SHA256SUMS"), sums.Bytes(), 0o644)
}

// archive packs one folder, named as the archive is.
func archive(version, target string) (name string, content []byte, err error) {
	system, processor, _ := strings.Cut(target, "/")
	name = fmt.Sprintf("turnlog_%s_%s_%s", version, system, processor)
	stage, err := os.MkdirTemp("", "turnlog-dist-")
	if err != nil {
		return "", nil, err
	}
	defer os.RemoveAll(stage)
	if err := fill(filepath.Join(stage, name), version, system, processor); err != nil {
		return "", nil, err
	}
	var packed bytes.Buffer
	if system == "windows" {
		w := zip.NewWriter(&packed)
		err = errors.Join(w.AddFS(os.DirFS(stage)), w.Close())
		return name + ".zip", packed.Bytes(), err
	}
	compressed := gzip.NewWriter(&packed)
	w := tar.NewWriter(compressed)
	err = errors.Join(w.AddFS(os.DirFS(stage)), w.Close(), compressed.Close())
	return name + ".tar.gz", packed.Bytes(), err
}

func fill(dir, version, system, processor string) error {
	goTool := func(stdout io.Writer, args ...string) error {
		command := exec.Command("go", args...)
		command.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+processor)
		command.Stdout, command.Stderr = stdout, os.Stderr
		return command.Run()
	}
	var modules strings.Builder
	err := cmp.Or(
		os.CopyFS(filepath.Join(dir, "docs"), os.DirFS("docs")),
		os.Remove(filepath.Join(dir, "docs", "screenshots", "main.go")),
		goTool(nil, "build", "-trimpath", "-ldflags", "-s -w -X turnlog/handlers/cli.release="+version, "-o", dir+"/", "."),
		goTool(&modules, "list", "-deps", "-f", "{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}", "."),
	)
	if err != nil {
		return err
	}
	for _, name := range []string{"README.md", "CHANGELOG.md"} {
		if err := concatenate(filepath.Join(dir, name), [][2]string{{"", name}}); err != nil {
			return err
		}
	}
	return concatenate(filepath.Join(dir, "THIRD-PARTY.txt"), licences(modules.String()))
}

// licences lists a heading and a file for each licence of what the binary holds.
func licences(modules string) [][2]string {
	found := [][2]string{{"htmx", "static/htmx.LICENSE"}, {"@pydantic/genai-prices", "search/usage/builtin.LICENSE"}}
	for _, line := range slices.Compact(slices.Sorted(strings.Lines(modules))) {
		module, dir, _ := strings.Cut(strings.TrimSpace(line), " ")
		for _, pattern := range []string{"LICEN[CS]E*", "COPYING*", "NOTICE*"} {
			names, _ := fs.Glob(os.DirFS(dir), pattern)
			for _, name := range names {
				found = append(found, [2]string{module, filepath.Join(dir, name)})
			}
		}
	}
	return found
}

func concatenate(path string, parts [][2]string) error {
	var text []byte
	for _, part := range parts {
		content, err := os.ReadFile(part[1])
		if err != nil {
			return err
		}
		if part[0] != "" {
			text = fmt.Appendf(text, "\n==== %s ====\n\n", part[0])
		}
		text = append(text, content...)
	}
	return os.WriteFile(path, text, 0o644)
}
