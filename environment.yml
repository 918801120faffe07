# The conda route, also for Windows. A test keeps it in step with pyproject.toml.
name: cluster-course
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11,<3.15
  - anywidget>=0.9.13
  - babel>=2.12
  - beautifulsoup4>=4.12
  - filelock>=3.12
  - hatchling>=1.27
  - ipython>=7.34
  - ipywidgets>=7.7.1
  - jinja2>=3.1
  - jupyterlab>=4.2
  - jupytext>=1.16
  - latex2mathml>=3.77
  - lazy-loader>=0.4
  - matplotlib-base>=3.8
  - mdit-py-plugins>=0.4
  - nbgrader>=0.9.5,<0.10
  - nbval>=0.11
  - numpy>=1.26
  - openpyxl>=3.1
  - packaging>=23
  - pandas>=2.1
  - platformdirs>=3
  - psutil>=5.9
  - scikit-learn>=1.4
  - scipy>=1.11
  - sqlalchemy>=2.1
  - tabulate>=0.9
  - threadpoolctl>=3.1
  - tqdm>=4.66
  - typer>=0.15
  - xlrd>=2.0.1
  - pip
  - pip:
      # The kit itself, with what conda-forge lacks: Spanish menus and the grader's isolation.
      - --editable .
