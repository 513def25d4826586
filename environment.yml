# The course through conda. From this folder:
#   conda env create --file environment.yml
#   conda activate pool-ring
#   make lab ENV=active
name: pool-ring
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - anywidget>=0.9.13
  - arviz-base>=0.8
  - arviz-stats>=0.8
  - formulae>=0.6.2
  - ipykernel>=6.29
  - ipywidgets>=8.1.5
  - jupyterlab>=4.4
  - jupytext>=1.17
  - matplotlib-base>=3.10.7
  - nbval>=0.11
  - nbformat>=5.10
  - notebook>=7.4
  - numpy>=2.1
  - openpyxl>=3.1.5
  - pandas>=2.2.3
  - pillow>=11
  - pytest>=8.3
  - pytest-xdist>=3.6
  - scikit-learn>=1.6
  - scipy>=1.15
  - statsmodels>=0.14.5
  - threadpoolctl>=3.5
  - tqdm>=4.66
  - webencodings>=0.5.1
  - xarray-einstats>=0.9
  - pip
  - pip:
      - --editable .
