//! `habitude._native`: a [`habitude_host::Handle`] for the Python package, which adds the types.
//!
//! Every call lets go of the interpreter before it takes the handle's lock, so the two never wait for each other.

#[pyo3::pymodule]
mod _native {
    use std::time::Duration;

    use pyo3::{exceptions::PyValueError, prelude::*};

    #[pymodule_init]
    fn init(module: &Bound<'_, PyModule>) -> PyResult<()> {
        habitude_host::silence_caught_panics();
        module.add("VERSION", env!("CARGO_PKG_VERSION"))
    }

    /// The package's exception for `error`.
    fn raised(python: Python<'_>, error: &habitude_host::Error) -> PyErr {
        let made = python.import("habitude.errors");
        let made = made.and_then(|errors| errors.call_method1("_of_kind", (error.kind_name(), error.to_string())));
        made.map_or_else(|failure| failure, PyErr::from_value)
    }

    fn detached<T: Send>(python: Python<'_>, work: impl FnOnce() -> habitude_host::Result<T> + Send) -> PyResult<T> {
        python.detach(work).map_err(|error| raised(python, &error))
    }

    #[pyclass(frozen, module = "habitude._native")]
    struct Stop(habitude_host::Stop);

    #[pymethods]
    impl Stop {
        #[new]
        fn new(python: Python<'_>) -> PyResult<Self> {
            habitude_host::Stop::new().map(Self).map_err(|error| raised(python, &error))
        }

        fn ask(&self) {
            self.0.ask();
        }

        fn is_asked(&self) -> bool {
            self.0.is_asked()
        }
    }

    #[pyclass(frozen, module = "habitude._native")]
    struct Handle(habitude_host::Handle);

    #[pymethods]
    impl Handle {
        #[new]
        fn new(python: Python<'_>, options: &str) -> PyResult<Self> {
            detached(python, || habitude_host::Handle::open(options)).map(Self)
        }

        fn call(&self, python: Python<'_>, name: &str, arguments: &str) -> PyResult<String> {
            detached(python, || self.0.call(name, arguments))
        }

        fn wait(&self, python: Python<'_>, run_skills: bool, seconds: Option<f64>, stop: &Stop) -> PyResult<String> {
            let limit = seconds.map(Duration::try_from_secs_f64).transpose();
            let limit = limit.map_err(|cause| PyValueError::new_err(cause.to_string()))?;
            detached(python, || self.0.wait(run_skills, limit, &stop.0))
        }

        fn take_warnings(&self) -> Vec<String> {
            self.0.take_warnings()
        }

        fn close(&self, python: Python<'_>) -> PyResult<()> {
            detached(python, || self.0.close())
        }
    }
}
