package cli

import (
	"net/url"
	"os"
	"strings"
	"time"

	"turnlog/search/usage"
)

// periodFlags choose the days and sessions that a command adds up.
type periodFlags struct {
	From    string `placeholder:"DATE" help:"The first day: 2026-03-01, 2026-03, 2026, today, yesterday, 7d or all. With neither end, the last 30 days."`
	To      string `placeholder:"DATE" help:"The last day. A month or a year is included whole."`
	Agent   string `placeholder:"NAME" help:"Count only this agent, such as codex."`
	Project string `placeholder:"NAME" help:"Count only this project."`
}

func (f periodFlags) validate() error {
	_, err := usage.ReadPeriod(f.From, f.To, time.Now())
	return err
}

func (f periodFlags) params() url.Values {
	params := url.Values{"from": {f.From}, "to": {f.To}, "agent": {f.Agent}, "project": {f.Project}}
	// A running server may have been started in another zone.
	zone := strings.TrimPrefix(os.Getenv("TZ"), ":")
	if _, err := time.LoadLocation(zone); err == nil {
		params.Set("tz", zone)
	}
	return params
}
