package daemon

func (d *daemon) setupRoutes() {}
