package daemon

func (d *daemon) followThroughRoutes() {}
