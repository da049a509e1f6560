from asr_textprep.cli import main

if __name__ == "__main__":
    main()
