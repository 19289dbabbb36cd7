package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"strings"

	"turnlog/handlers/instance"
	"turnlog/handlers/service"
	"turnlog/parse"
)

type serviceCommand struct {
	Install serviceInstallCommand `cmd:"" help:"Start turnlog now and at every login, in the background."`
	Status  serviceStatusCommand  `cmd:"" default:"1" help:"Say whether the service is installed and running. Exits with 1 if it is installed but does not work."`
	Remove  serviceRemoveCommand  `cmd:"" aliases:"uninstall" help:"Stop the service and remove it. Settings and kept copies stay."`
	Process serviceRunCommand     `cmd:"" name:"run" hidden:""`
}

func (serviceCommand) Help() string {
	return `Copies are kept only while turnlog runs. The service needs no administrator. It remembers its flags, and the variables that move roots, such as CODEX_HOME: install it again when they change, or after an upgrade.

Examples:

	turnlog service install
	turnlog service install --listen 127.0.0.1:8080
	turnlog service status
	turnlog service remove`
}

type serviceInstallCommand struct{ listenFlags }

func (c *serviceInstallCommand) Validate() error { return c.check() }

func (c *serviceInstallCommand) Run(in *instance.Instance) error {
	ctx, release := untilSignal(exitInterrupted)
	defer release()
	s, err := service.Find()
	if err != nil {
		return err
	}
	spec, err := c.spec(in)
	if err != nil {
		return err
	}
	previous, err := s.Install(ctx, spec)
	sayBackup(previous)
	if err != nil {
		return err
	}
	if old := previous.Spec; old != nil && (old.Flags != spec.Flags || !old.Sets(spec.Variables)) {
		say("It replaces a service with other flags or variables: %s", strings.Join(append(old.Settings(), old.Command()), " "))
	}
	state, err := s.AwaitStart(ctx)
	if err != nil {
		return err
	}
	if runtime.GOOS == "linux" && os.Getenv("SSH_CONNECTION") != "" {
		defer say("The service stops when your last login ends, unless you run `loginctl enable-linger`.")
	}
	return printService(s, service.Status{Spec: &spec, State: state, Running: state.PID != 0 && state.Problem == ""})
}

// spec describes a server like the one that this process would start.
func (c *serviceInstallCommand) spec(in *instance.Instance) (spec service.Spec, err error) {
	if spec.Binary, err = service.Binary(); err != nil {
		return spec, err
	}
	spec.Flags = service.Flags{DataDir: in.DataDir(), Listen: c.Listen, PublicURL: c.PublicURL.String()}
	if c.TLSCert != "" {
		spec.TLSCert, spec.TLSKey = parse.Absolute(c.TLSCert), parse.Absolute(c.TLSKey)
	}
	var relative bool
	if spec.Variables, relative = in.Environment(); relative {
		spec.Dir, err = os.Getwd()
	}
	return spec, err
}

type serviceStatusCommand struct{}

func (serviceStatusCommand) Run(in *instance.Instance) error {
	s, err := service.Find()
	if err != nil {
		return err
	}
	status, err := s.Status(context.Background())
	out := newOutput()
	switch {
	case err != nil:
		return err
	case status.Handwritten:
		out.line("A service of your own is installed: %s", s.Place())
		out.line("`turnlog service install` replaces it, and keeps a copy of that file.")
		return out.finish()
	case status.Spec == nil:
		out.line("The service is not installed. `%s` starts turnlog at every login.", service.Flags{DataDir: in.DataDir()}.InstallCommand())
		return out.finish()
	}
	if variables, _ := in.Environment(); status.Spec.DataDir != in.DataDir() || !status.Spec.Sets(variables) {
		defer say("This command has other variables or another --data-dir than the service, so the two may show different transcripts.")
	}
	return printService(s, status)
}

// printService describes an installed service, and returns an error if it does not work.
func printService(s *service.Service, status service.Status) error {
	out, spec, state := newOutput(), status.Spec, status.State
	switch {
	case !status.Running:
		out.line("The service is installed, but not running.")
	case state.WaitsFor != 0:
		out.line("The service is installed. Another turnlog (process %d) is at %s, and the service takes over when that stops.", state.WaitsFor, state.URL)
	case state.URL == "":
		out.line("The service is installed, and is starting (process %d).", state.PID)
	default:
		out.line("The service is installed and running: turnlog is at %s (process %d).", state.URL, state.PID)
	}
	out.line("  At login   %s", s.Place())
	out.line("  Runs       %s", spec.Command())
	for _, setting := range spec.Settings() {
		out.line("  With       %s", setting)
	}
	out.line("  Log        %s", s.LogFile())
	switch err := out.finish(); {
	case err != nil:
		return err
	case status.BinaryGone:
		return fmt.Errorf("%s has been moved or deleted, so the service cannot start. Run `%s`", spec.Binary, spec.InstallCommand())
	case status.Disabled:
		return fmt.Errorf("the service has been switched off, and will not start at login. Run `%s`", spec.InstallCommand())
	case !status.Running && state.Problem != "":
		return fmt.Errorf("the service failed: %s. Put that right and install it again, or run `turnlog service remove`", state.Problem)
	case !status.Running:
		return fmt.Errorf("the service has stopped, or never started; its log may say why. `%s` starts it", spec.InstallCommand())
	}
	return nil
}

type serviceRemoveCommand struct{}

func (serviceRemoveCommand) Run() error {
	ctx, release := untilSignal(exitInterrupted)
	defer release()
	s, err := service.Find()
	if err != nil {
		return err
	}
	previous, err := s.Remove(ctx)
	sayBackup(previous)
	switch {
	case errors.Is(err, service.ErrNotInstalled):
		return printLine("The service is not installed.")
	case err != nil:
		return err
	}
	return printLine("The service is stopped and removed. Your settings and kept copies stay.")
}

func sayBackup(previous service.Previous) {
	if previous.Backup != "" {
		say("The service that you wrote yourself is no longer used. Its file is now %s.", previous.Backup)
	}
}
