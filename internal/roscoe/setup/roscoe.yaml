# Roscoe's settings. Those of a repository win over those of the global home.
version: 1

# A ceiling for each run whose workflow and command line set none.
# spending_cap:
#   usd: 5
#   tokens: 2000000

# The server's port, unless --port or ROSCOE_PORT names one.
# port: 7777
