package service

import (
	"context"
	"fmt"
	"html"
	"strings"
	"time"
)

const launchdLabel = "local.turnlog"

// launchd runs the service as an agent of the user's desktop session on macOS.
type launchd struct{ file, domain string }

const plistText = `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<!-- %s -->
<plist version="1.0">
<dict>
  <key>Label</key><string>%s</string>
  <key>ProgramArguments</key>
  <array>
%s  </array>
  <key>RunAtLoad</key><true/>
  <key>KeepAlive</key><dict><key>SuccessfulExit</key><false/></dict>
  <key>ThrottleInterval</key><integer>30</integer>
</dict>
</plist>
`

func (m launchd) place() string  { return m.file }
func (m launchd) target() string { return m.domain + "/" + launchdLabel }

func (m launchd) entry(command []string) (file, text string) {
	var arguments strings.Builder
	for _, word := range command {
		fmt.Fprintf(&arguments, "    <string>%s</string>\n", html.EscapeString(word))
	}
	return m.file, fmt.Sprintf(plistText, entryMark, launchdLabel, arguments.String())
}

func launchctl(ctx context.Context, args ...string) error {
	_, err := run(ctx, "launchctl", args...)
	return err
}

func (m launchd) check(ctx context.Context) error {
	if err := launchctl(ctx, "print", m.domain); err != nil {
		return fmt.Errorf("launchd has no desktop session of yours (%w). Log in at the Mac's screen, and install the service without sudo", err)
	}
	return nil
}

// enable only lifts an earlier `launchctl disable`: launchd loads every plist of the folder at login.
func (m launchd) enable(ctx context.Context, _ []string) error {
	return launchctl(ctx, "enable", m.target())
}

func (launchd) disable(context.Context) error     { return nil }
func (m launchd) registered(context.Context) bool { return exists(m.file) }

func (m launchd) disabled(ctx context.Context) bool {
	list, _ := run(ctx, "launchctl", "print-disabled", m.domain)
	_, value, _ := strings.Cut(list, `"`+launchdLabel+`" => `)
	return strings.HasPrefix(value, "disabled") || strings.HasPrefix(value, "true") // older systems say true
}

// start tries for a few seconds, since bootout returns before the earlier job has gone.
func (m launchd) start(ctx context.Context, _ []string) error {
	for pause := 100 * time.Millisecond; ; pause *= 2 {
		err := launchctl(ctx, "bootstrap", m.domain, m.file)
		if err == nil || pause > 2*time.Second || sleep(ctx, pause) != nil {
			return err
		}
	}
}

func (m launchd) stop(ctx context.Context) { _ = launchctl(ctx, "bootout", m.target()) }
