export const metadata = { title: "Department of Computing | Larkfield University" };

export default function Home() {
  return (
    <>
      <h1>Department of Computing</h1>
      <p>We offer undergraduate and graduate degrees. Applications open in October.</p>
    </>
  );
}
