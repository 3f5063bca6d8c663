"""The script that AppTest runs: it cannot start an `st.App` itself."""

from app import main

main()
