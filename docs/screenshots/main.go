// Screenshots redraws the README's pictures from the transcripts in testdata.
// Run it from the top of the repository, as `make screenshots` does.
package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"regexp"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
)

// page is a search, with one of its hits open.
const page = "/s/01a0ae87-0fa4-7735-a156-9969e58b0810?q=day"

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: screenshots BINARY")
	}
	if err := run(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func run(binary string) error {
	home, err := os.MkdirTemp("", "turnlog-screenshots-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(home)
	for agent, folder := range map[string]string{"codex": ".codex", "claude": ".claude", "gemini": ".gemini", "copilot": ".copilot"} {
		if err := os.CopyFS(home+"/"+folder, os.DirFS("testdata/"+agent)); err != nil {
			return err
		}
	}
	turnlog := func(args ...string) *exec.Cmd {
		command := exec.Command(binary, args...)
		command.Env, command.Stderr = []string{"HOME=" + home, "TZ=UTC"}, os.Stderr
		return command
	}
	server := turnlog("--no-open", "--listen", "127.0.0.1:0")
	said, err := server.StdoutPipe()
	if err := errors.Join(err, server.Start()); err != nil {
		return err
	}
	defer server.Wait()
	defer server.Process.Kill()
	line, _ := bufio.NewReader(said).ReadString('\n')
	address := anAddress.FindString(line)
	if err := turnlog("index").Run(); err != nil {
		return err
	}
	link, err := turnlog("link").Output()
	if err != nil {
		return err
	}
	return photograph(anAddress.FindString(string(link)), address+page)
}

var anAddress = regexp.MustCompile(`http://\S+`)

func photograph(signIn, address string) error {
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Minute)
	defer cancel()
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.WindowSize(1360, 960), chromedp.Flag("disable-component-update", true))
	if path := os.Getenv("TURNLOG_BROWSER"); path != "" {
		options = append(options, chromedp.ExecPath(path))
	}
	ctx, cancel = chromedp.NewExecAllocator(ctx, options...)
	defer cancel()
	ctx, cancel = chromedp.NewContext(ctx)
	defer cancel()
	if err := chromedp.Do(ctx, chromedp.Navigate(signIn)); err != nil {
		return fmt.Errorf("%w; this needs Chromium, on PATH or in TURNLOG_BROWSER", err)
	}
	for _, theme := range []string{"light", "dark"} {
		media := emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: theme}}}
		if _, err := chromedp.Call(ctx, emulation.SetEmulatedMedia, media); err != nil {
			return err
		}
		if err := chromedp.Do(ctx, chromedp.Navigate(address)); err != nil {
			return err
		}
		picture, err := chromedp.Run(ctx, chromedp.CaptureScreenshot())
		if err == nil {
			err = os.WriteFile("docs/screenshots/"+theme+".png", picture, 0o644)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
