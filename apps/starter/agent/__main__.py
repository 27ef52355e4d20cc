"""`python -m agent`: the service's commands."""

from service.cli import main

if __name__ == "__main__":
    main()
