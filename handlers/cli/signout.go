package cli

import "turnlog/handlers/instance"

type signOutCommand struct{}

func (signOutCommand) Help() string {
	return "Unused sign-in links stop working too. The token and shared links stay: see `turnlog token --rotate` and `turnlog share --revoke`."
}

func (*signOutCommand) Run(g *globals) error {
	keys, err := g.keys()
	if err != nil {
		return err
	}
	if err := keys.SignOutAll(); err != nil {
		return instance.WithRemedy(err)
	}
	say("Every browser is signed out. `turnlog link` signs one in again.")
	return nil
}
