package daemon

import "context"

func (d *daemon) teamRoutes() {}

func (d *daemon) syncInBackground(context.Context) {}
