package main

import "github.com/plinth-infra/plinth/apps/catalog"

type exampleCommand struct {
	App string `arg:"" help:"One of ${apps}."`
}

func (c *exampleCommand) Run(out *console) error {
	app, err := catalog.Find(c.App)
	if err != nil {
		return err
	}
	_, err = out.stdout.Write(app.Example)
	return err
}
