package cli

import (
	"context"
	"fmt"
	"net/http"

	"turnlog/handlers/api"
	"turnlog/handlers/client"
	"turnlog/handlers/instance"
)

// links says where the links in an answer lead.
type links client.Site

// hint tells the person how to make the printed links work.
func (l links) hint() {
	if !l.Running {
		say("Start `turnlog` to open these links.")
	}
}

// ask is client.Run, until the person interrupts it. A terminal shows its progress.
func ask(in *instance.Instance, work func(context.Context, *client.Client) error) error {
	ctx, release := untilSignal(exitInterrupted)
	defer release()
	return client.Run(ctx, in, say, func(ctx context.Context, c *client.Client) error {
		defer showProgress(func(ctx context.Context) string { return progressOf(ctx, c) })()
		return work(ctx, c)
	})
}

// askFor is ask for a single getFresh.
func askFor(in *instance.Instance, path string, result any) (where links, err error) {
	err = ask(in, func(ctx context.Context, c *client.Client) error {
		where = links(c.Site)
		return getFresh(ctx, c, path, result)
	})
	return where, err
}

// getFresh is a GET from an index that has just been brought up to date, if it can be.
func getFresh(ctx context.Context, c *client.Client, path string, result any) error {
	if err := tryRefresh(ctx, c); err != nil {
		return err
	}
	return c.Get(ctx, path, result)
}

// tryRefresh only warns if the index cannot be written, since it can still be read. A 503
// is returned, so that client.Run tries again.
func tryRefresh(ctx context.Context, c *client.Client) error {
	_, err := refresh(ctx, c, false)
	if status := client.Status(err); status != 0 && status != http.StatusServiceUnavailable {
		say("The answer may be out of date: %v.", err)
		return nil
	}
	return err
}

// refresh brings the index up to date.
func refresh(ctx context.Context, c *client.Client, full bool) (report api.Report, err error) {
	err = c.Post(ctx, fmt.Sprint("/api/reindex?full=", full), nil, &report)
	if client.Status(err) == http.StatusInternalServerError {
		err = fmt.Errorf("%w. Give that folder room and write permission, or name another with --data-dir", err)
	}
	return report, err
}
