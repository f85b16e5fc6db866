package daemon

func (d *daemon) compactionRoutes() {}
