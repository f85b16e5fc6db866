package daemon

func (d *daemon) viewerRoutes() {}
