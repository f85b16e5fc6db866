package daemon

func (d *daemon) searchRoutes() {}
