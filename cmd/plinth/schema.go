package main

import (
	"github.com/plinth-infra/plinth/apps"
	"github.com/plinth-infra/plinth/apps/catalog"
)

type schemaCommand struct {
	App string `arg:"" help:"One of ${apps}."`
}

func (c *schemaCommand) Run(out *console) error {
	app, err := catalog.Find(c.App)
	if err != nil {
		return err
	}
	schema, err := apps.Schema(app.Name)
	if err != nil {
		return err
	}
	_, err = out.stdout.Write(schema)
	return err
}
