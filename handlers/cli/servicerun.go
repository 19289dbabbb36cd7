package cli

import (
	"context"
	"time"

	"turnlog/handlers/client"
	"turnlog/handlers/instance"
	"turnlog/handlers/server"
	"turnlog/handlers/service"
)

// serviceRunCommand is what a service manager runs. Installed services depend on its spelling.
type serviceRunCommand struct {
	Dir    string `arg:"" help:"The service's folder."`
	Detach bool   `help:"Start another process, which has no window, and exit."`
}

func (c *serviceRunCommand) Run() error {
	if c.Detach {
		return service.Detach(c.Dir)
	}
	ctx, release := untilSignal(exitDone)
	defer release()
	service.RedirectOutput(c.Dir)
	return service.Run(ctx, c.Dir, serveAsService)
}

func serveAsService(ctx context.Context, flags service.Flags, report func(service.State)) error {
	listen := listenFlags{Listen: flags.Listen, TLSCert: flags.TLSCert, TLSKey: flags.TLSKey}
	if flags.PublicURL != "" {
		if err := listen.PublicURL.UnmarshalText([]byte(flags.PublicURL)); err != nil {
			return err
		}
	}
	in, err := (&globals{DataDir: flags.DataDir}).instance()
	if err != nil {
		return err
	}
	lock, err := awaitLock(ctx, in, report)
	if err != nil {
		return err
	}
	defer lock.Release()
	return server.Run(ctx, in, lock, listen.options(func(running instance.Server) {
		say("turnlog is at %s", running.URL())
		report(service.State{URL: running.URL()})
	}))
}

// takeoverInterval is how often the service checks whether another server has stopped.
const takeoverInterval = time.Second

// awaitLock waits for any other server of the instance to stop. Were the service to exit
// as a second turnlog does, nothing would run once that server's terminal was closed.
func awaitLock(ctx context.Context, in *instance.Instance, report func(service.State)) (*instance.Lock, error) {
	for reported := 0; ; {
		lock, other, err := client.LockOrConnect(ctx, in, say)
		if other == nil {
			return lock, err
		}
		if running := other.Site.Server; running.PID != reported {
			reported = running.PID
			say("Another turnlog (process %d) is serving, so the service waits for it to stop.", running.PID)
			report(service.State{URL: running.URL(), WaitsFor: running.PID})
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(takeoverInterval):
		}
	}
}
