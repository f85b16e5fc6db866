package daemon

func (d *daemon) provenanceRoutes() {}
