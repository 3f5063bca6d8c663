"""One script per page. Imports run one way: pages -> ui -> charts -> core."""
