"""Where rows come from: the visitor's workspace of data sets, and the choices that prepare one."""
