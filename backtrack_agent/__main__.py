"""`python -m backtrack_agent` is the `backtrack` command, in the form that `accelerate launch -m` needs."""

from backtrack_agent.cli.main import main

if __name__ == "__main__":
    main()
